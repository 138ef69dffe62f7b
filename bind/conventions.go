package bind

import "slices"

// systemV is the calling convention of linux/amd64.
type systemV struct{}

const systemVRegisters = 6

// classify returns the parts of an operand that go into registers, or nil if it goes through memory.
func (systemV) classify(o operand) []leaf {
	if o.size > 2*wordSize || slices.ContainsFunc(o.leaves, func(l leaf) bool { return l.misaligned }) {
		return nil
	}
	var parts []leaf
	for _, part := range eightbytes(o.size) {
		used := false
		part.float = true
		for _, l := range o.leaves {
			if l.size > 0 && l.offset < part.offset+wordSize && l.offset+l.size > part.offset {
				used, part.float = true, part.float && l.float
			}
		}
		if used { // Padding alone takes no register.
			parts = append(parts, part)
		}
	}
	return parts
}

func (c systemV) pass(p *placer, param int, o operand) {
	parts := c.classify(o)
	floats := 0
	for _, part := range parts {
		if part.float {
			floats++
		}
	}
	if parts == nil || p.floats+floats > floatRegisters || p.ints+len(parts)-floats > p.registers {
		p.onStack(param, o, o.align)
		return
	}
	for _, part := range parts {
		p.inRegister(param, o, part)
	}
}

func (c systemV) ret(p *placer, o operand) {
	if parts := c.classify(o); parts != nil {
		p.returnParts(parts)
		return
	}
	p.Returns, p.ints, p.Words = ThroughFirstWord, 1, 1
}

// aapcs is the calling convention of linux/arm64.
type aapcs struct{}

const aapcsRegisters = 8

// homogeneous returns the members of an operand that is made of one to four floats of one size, and else nil.
func (aapcs) homogeneous(o operand) []leaf {
	if len(o.leaves) == 0 || slices.ContainsFunc(o.leaves, func(l leaf) bool { return !l.float || l.size != o.leaves[0].size }) {
		return nil
	}
	var members []leaf
	for offset, size := int64(0), o.leaves[0].size; offset < o.size; offset += size {
		if len(members) == 4 || !slices.ContainsFunc(o.leaves, func(l leaf) bool { return l.offset == offset }) {
			return nil
		}
		members = append(members, leaf{offset: offset, size: size, float: true})
	}
	return members
}

func (c aapcs) pass(p *placer, param int, o operand) {
	align := min(2*wordSize, o.memberAlign)
	parts := c.homogeneous(o)
	next, limit := &p.floats, floatRegisters
	if parts == nil {
		if o.size > 2*wordSize {
			p.byCopy(param)
			return
		}
		parts, next, limit = eightbytes(o.size), &p.ints, p.registers
		if align == 2*wordSize {
			p.ints += p.ints % 2
		}
	}
	if *next+len(parts) > limit {
		*next = limit // No later argument may take the registers that are left.
		p.onStack(param, o, align)
		return
	}
	for _, part := range parts {
		p.inRegister(param, o, part)
	}
}

func (c aapcs) ret(p *placer, o operand) {
	switch members := c.homogeneous(o); {
	case members != nil:
		p.returnParts(members)
	case o.size <= 2*wordSize:
		p.returnParts(eightbytes(o.size))
	default:
		p.Returns = ThroughIndirect
	}
}

// windows is the calling convention of windows/amd64. Each argument is one word, and the run time puts the first four
// into both kinds of register, so all count as stack here.
type windows struct{}

const (
	maxWindowsWords  = 42
	windowsRegisters = 4
)

func fitsWindowsRegister(size int64) bool { return size == 1 || size == 2 || size == 4 || size == 8 }

func (windows) pass(p *placer, param int, o operand) {
	if fitsWindowsRegister(o.size) {
		p.onStack(param, o, wordSize)
	} else {
		p.byCopy(param)
	}
}

func (windows) ret(p *placer, o operand) {
	if fitsWindowsRegister(o.size) {
		p.returnParts([]leaf{{size: o.size, float: !o.record}})
		return
	}
	p.Returns, p.stack, p.Words = ThroughFirstWord, 1, 1
}
