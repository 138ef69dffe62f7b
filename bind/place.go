package bind

import "github.com/symgen/symgen/model"

// Frame is a Shape with its arguments placed for one target's calling convention.
type Frame struct {
	Shape *Shape
	Placement
}

// Placement says where a call's values go. Words are the integer registers, and after all of those the stack.
type Placement struct {
	Words   int
	Moves   []Move
	Returns Returning
	// ResultMoves are from the result registers, if it returns InRegisters.
	ResultMoves []Move
}

// Returning is how a result comes back.
type Returning int

// The ways.
const (
	InRegisters Returning = iota
	// ThroughFirstWord and ThroughIndirect give C the address of the result: as the first word, or in arm64's x8.
	ThroughFirstWord
	ThroughIndirect
)

// Move puts a value, or a part of it, in its place.
type Move struct {
	Param int
	How   Moving
	// Float says that Index is a floating-point register's, not a word's.
	Float        bool
	Index        int
	Offset, Size int64
}

// Moving is what a Move takes of its value.
type Moving int

// The ways.
const (
	MoveWord   Moving = iota // a value that is a word already
	MovePart                 // Size bytes from Offset
	MoveWhole                // all of it, into consecutive words
	MoveByCopy               // the address of a copy
)

// operand is a value as a calling convention sees it.
type operand struct {
	word, record bool
	size, align  int64
	// memberAlign is the strictest alignment of a record's members, which leaves out an attribute on the record.
	memberAlign int64
	// systemV and homogeneous are the parts that those conventions put in registers, or nil.
	systemV, homogeneous []part
}

// part is what goes into one register.
type part struct {
	offset, size int64
	float        bool
}

func (b *binder) operand(t *model.Type, v Value) operand {
	if v.Carrier.isWord() {
		return operand{word: true, size: wordSize, align: wordSize, systemV: eightbytes(wordSize)}
	}
	t = b.api.Resolve(t)
	o := operand{record: v.Carrier == CarryStruct, size: b.api.Size(t), align: b.api.Align(t)}
	o.systemV, o.homogeneous = classifier{api: b.api}.parts(t), homogeneousParts(b.api, t)
	if o.record {
		record := b.api.Record(t.Name)
		for _, f := range record.Fields {
			align := f.Align
			if !f.Packed && !record.Packed {
				align = max(align, b.api.Align(f.Type))
			}
			if record.Pack != 0 {
				align = min(align, record.Pack)
			}
			o.memberAlign = max(o.memberAlign, align)
		}
	}
	return o
}

func (b *binder) place(sig *model.Signature, params []Value, result Value) Placement {
	var convention interface {
		pass(p *placer, param int, o operand)
		ret(p *placer, o operand)
	}
	p := &placer{}
	switch b.api.Target {
	case model.LinuxARM64:
		convention, p.registers = aapcs{}, aapcsRegisters
	case model.WindowsAMD64:
		convention = windows{}
	default:
		convention, p.registers = systemV{}, systemVRegisters
	}
	if !result.Carrier.isWord() {
		convention.ret(p, b.operand(sig.Result, result))
	}
	for i, param := range params {
		convention.pass(p, i, b.operand(sig.Params[i].Type, param))
	}
	return p.Placement
}

// placer keeps count of the registers and the stack.
type placer struct {
	Placement
	// registers is the number of integer registers.
	registers           int
	ints, floats, stack int
}

const floatRegisters = 8

func (p *placer) add(m Move, words int) {
	p.Moves = append(p.Moves, m)
	if !m.Float {
		p.Words = max(p.Words, m.Index+words)
	}
}

// inRegister puts a part of an operand in the next register of its kind.
func (p *placer) inRegister(param int, o operand, piece part) {
	m := Move{Param: param, How: MovePart, Float: piece.float, Index: p.ints, Offset: piece.offset, Size: piece.size}
	if o.word {
		m = Move{Param: param, Index: p.ints}
	}
	if piece.float {
		m.Index = p.floats
		p.floats++
	} else {
		p.ints++
	}
	p.add(m, 1)
}

// onStack puts a whole operand on the stack, at a multiple of align.
func (p *placer) onStack(param int, o operand, align int64) {
	p.stack = int(roundUp(int64(p.stack), max(1, align/wordSize)))
	m := Move{Param: param, How: MoveWhole, Index: p.registers + p.stack}
	if o.word {
		m.How = MoveWord
	}
	words := int(roundUp(o.size, wordSize) / wordSize)
	p.stack += words
	p.add(m, words)
}

// byCopy passes the address of a copy of an operand.
func (p *placer) byCopy(param int) {
	if word := (operand{word: true, size: wordSize}); p.ints < p.registers {
		p.inRegister(param, word, part{})
	} else {
		p.onStack(param, word, wordSize)
	}
	p.Moves[len(p.Moves)-1].How = MoveByCopy
}

// returnParts takes each part of a result from the next result register of its kind.
func (p *placer) returnParts(parts []part) {
	next := map[bool]int{}
	for _, piece := range parts {
		p.ResultMoves = append(p.ResultMoves, Move{How: MovePart, Float: piece.float, Index: next[piece.float], Offset: piece.offset, Size: piece.size})
		next[piece.float]++
	}
}

// eightbytes cuts a value into pieces of a register's size.
func eightbytes(size int64) []part {
	var parts []part
	for offset := int64(0); offset < size; offset += wordSize {
		parts = append(parts, part{offset: offset, size: min(wordSize, size-offset)})
	}
	return parts
}
