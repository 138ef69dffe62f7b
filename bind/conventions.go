package bind

// systemV is the calling convention of linux/amd64.
type systemV struct{}

const systemVRegisters = 6

func (systemV) pass(p *placer, param int, o operand) {
	parts := o.systemV
	floats := 0
	for _, piece := range parts {
		if piece.float {
			floats++
		}
	}
	if parts == nil || p.floats+floats > floatRegisters || p.ints+len(parts)-floats > p.registers {
		p.onStack(param, o, o.align)
		return
	}
	for _, piece := range parts {
		p.inRegister(param, o, piece)
	}
}

func (systemV) ret(p *placer, o operand) {
	if parts := o.systemV; parts != nil {
		p.returnParts(parts)
		return
	}
	p.Returns, p.ints, p.Words = ThroughFirstWord, 1, 1
}

// aapcs is the calling convention of linux/arm64.
type aapcs struct{}

const aapcsRegisters = 8

func (aapcs) pass(p *placer, param int, o operand) {
	align := min(2*wordSize, o.memberAlign)
	parts := o.homogeneous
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
	for _, piece := range parts {
		p.inRegister(param, o, piece)
	}
}

func (aapcs) ret(p *placer, o operand) {
	switch members := o.homogeneous; {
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
		p.returnParts([]part{{size: o.size, float: !o.record}})
		return
	}
	p.Returns, p.stack, p.Words = ThroughFirstWord, 1, 1
}
