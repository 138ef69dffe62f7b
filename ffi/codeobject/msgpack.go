package codeobject

// msgpack reads the kinds of MessagePack value that the metadata has. Once it is broken, it gives zeros.
type msgpack struct {
	data   []byte
	broken bool
}

type msgpackKind int

const (
	msgpackOther msgpackKind = iota
	msgpackBool
	msgpackNumber
	msgpackString
	msgpackArray
	msgpackMap
)

func (m *msgpack) take(n uint64) (taken []byte) {
	if m.broken = m.broken || n > uint64(len(m.data)); !m.broken {
		taken, m.data = m.data[:n], m.data[n:]
	}
	return taken
}

func (m *msgpack) bigEndian(size uint64) (n uint64) {
	for _, b := range m.take(size) {
		n = n<<8 | uint64(b)
	}
	return n
}

// head reads the start of a value: its kind, and the value itself or its length.
func (m *msgpack) head() (msgpackKind, uint64) {
	switch b := m.bigEndian(1); {
	case b < 0x80:
		return msgpackNumber, b
	case b < 0x90:
		return msgpackMap, b - 0x80
	case b < 0xa0:
		return msgpackArray, b - 0x90
	case b < 0xc0:
		return msgpackString, b - 0xa0
	case b == 0xc0 || b >= 0xe0: // nil, or a small negative number
		return msgpackOther, 0
	case b == 0xc2 || b == 0xc3:
		return msgpackBool, b - 0xc2
	case b >= 0xcc && b <= 0xcf:
		return msgpackNumber, m.bigEndian(1 << (b - 0xcc))
	case b >= 0xd0 && b <= 0xd3: // a signed number
		return msgpackOther, m.bigEndian(1 << (b - 0xd0))
	case b >= 0xd9 && b <= 0xdb:
		return msgpackString, m.bigEndian(1 << (b - 0xd9))
	case b == 0xdc || b == 0xdd:
		return msgpackArray, m.bigEndian(2 << (b - 0xdc))
	case b == 0xde || b == 0xdf:
		return msgpackMap, m.bigEndian(2 << (b - 0xde))
	default:
		m.broken = true
		return msgpackOther, 0
	}
}

func (m *msgpack) expect(want msgpackKind) uint64 {
	kind, n := m.head()
	if m.broken = m.broken || kind != want || n != uint64(uint32(n)); m.broken {
		return 0
	}
	return n
}

func (m *msgpack) string() string            { return string(m.take(m.expect(msgpackString))) }
func (m *msgpack) stringTo(s *string) func() { return func() { *s = m.string() } }
func (m *msgpack) numberTo(n *uint32) func() { return func() { *n = uint32(m.expect(msgpackNumber)) } }

func (m *msgpack) elements(read func()) {
	for n := m.expect(msgpackArray); n > 0 && !m.broken; n-- {
		read()
	}
}

// fields reads a map. It skips the values of the keys that it has no reader for.
func (m *msgpack) fields(readers map[string]func()) {
	for n := m.expect(msgpackMap); n > 0 && !m.broken; n-- {
		if read := readers[m.string()]; read != nil {
			read()
		} else {
			m.skip()
		}
	}
}

func (m *msgpack) skip() {
	for pending := uint64(1); pending > 0 && !m.broken; pending-- {
		switch kind, n := m.head(); kind {
		case msgpackString:
			m.take(n)
		case msgpackArray:
			pending += n
		case msgpackMap:
			pending += 2 * n
		default:
		}
	}
}
