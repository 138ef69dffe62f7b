//go:build (amd64 || arm64) && !symgen_off

package dl

import (
	"iter"
	"unsafe"
)

// linkMap is the public start of the loader's record of a library.
type linkMap struct {
	base    uintptr
	name    unsafe.Pointer
	dynamic unsafe.Pointer
}

// dynamicEntry is an Elf64_Dyn.
type dynamicEntry struct {
	Tag   dynamicTag
	Value uint64
}

type dynamicTag uint64

const (
	tagEnd            dynamicTag = 0
	tagNeeded         dynamicTag = 1
	tagHash           dynamicTag = 4
	tagStrings        dynamicTag = 5
	tagSymbols        dynamicTag = 6
	tagStringsSize    dynamicTag = 10
	tagSymbolSize     dynamicTag = 11
	tagRPath          dynamicTag = 15
	tagRunPath        dynamicTag = 29
	tagGNUHash        dynamicTag = 0x6ffffef5
	tagSymbolVersions dynamicTag = 0x6ffffff0
	tagVersions       dynamicTag = 0x6ffffffc
)

// symbol is an Elf64_Sym.
type symbol struct {
	Name    uint32
	_       [2]byte
	Section uint16
	_       [2]uint64
}

// versionDefinition is an Elf64_Verdef. Names and Next are offsets from it.
type versionDefinition struct {
	_           [2]uint16
	Index, _    uint16
	_           uint32
	Names, Next uint32
}

func element[T any](array unsafe.Pointer, i uint32) T {
	return *(*T)(unsafe.Add(array, uintptr(i)*unsafe.Sizeof(*new(T))))
}

func (m *linkMap) value(tag dynamicTag) (value uintptr, ok bool) {
	for i := uint32(0); m != nil; i++ {
		switch entry := element[dynamicEntry](m.dynamic, i); entry.Tag {
		case tagEnd:
			return 0, false
		case tag:
			return uintptr(entry.Value), true
		}
	}
	return 0, false
}

// table returns the table that a tag points to, or nil.
func (m *linkMap) table(tag dynamicTag) unsafe.Pointer {
	address, ok := m.value(tag)
	if ok && address < m.base { // The loader relocates only some of the entries.
		address += m.base
	}
	return Pointer(address)
}

func (m *linkMap) stringAt(offset uintptr) unsafe.Pointer {
	return unsafe.Add(m.table(tagStrings), offset)
}

// text returns the string that a tag names, or "".
func (m *linkMap) text(tag dynamicTag) string {
	if offset, ok := m.value(tag); ok {
		return String(m.stringAt(offset))
	}
	return ""
}

// hiddenDefault returns the name of an export's default version, as a C string, if the library also has the export with
// no version. dlsym would take that one, and the linker the default. In any other case it returns nil.
func (m *linkMap) hiddenDefault(name string) unsafe.Pointer {
	const hidden, noVersion = 0x8000, 1
	definition, versions := m.table(tagVersions), m.table(tagSymbolVersions)
	if definition == nil || versions == nil {
		return nil
	}
	var byDefault uint16
	unversioned := false
	for i := range m.hashChain(name) {
		if s := element[symbol](m.table(tagSymbols), i); s.Section == 0 || String(m.stringAt(uintptr(s.Name))) != name {
			continue
		}
		if version := element[uint16](versions, i); version&^hidden <= noVersion {
			unversioned = true
		} else if version&hidden == 0 {
			byDefault = version
		}
	}
	for unversioned && byDefault != 0 {
		d := (*versionDefinition)(definition)
		if d.Index == byDefault {
			return m.stringAt(uintptr(*(*uint32)(unsafe.Add(definition, d.Names))))
		}
		if d.Next == 0 {
			break
		}
		definition = unsafe.Add(definition, d.Next)
	}
	return nil
}

// hashChain yields the index of each symbol that may have a name, from the GNU hash table or else from the System V one.
func (m *linkMap) hashChain(name string) iter.Seq[uint32] {
	return func(yield func(uint32) bool) {
		table := m.table(tagGNUHash)
		word := func(i uint32) uint32 { return element[uint32](table, i) }
		if table != nil && word(0) != 0 {
			count, firstSymbol, buckets := word(0), word(1), 4+2*word(2)
			i := word(buckets + gnuHash(name)%count)
			for i != 0 && yield(i) && word(buckets+count+i-firstSymbol)&1 == 0 {
				i++
			}
		} else if table = m.table(tagHash); table != nil && word(0) != 0 {
			count := word(0)
			i := word(2 + systemVHash(name)%count)
			for i != 0 && yield(i) {
				i = word(2 + count + i)
			}
		}
	}
}

func gnuHash(name string) uint32 {
	hash := uint32(5381)
	for _, c := range []byte(name) {
		hash = hash*33 + uint32(c)
	}
	return hash
}

func systemVHash(name string) (hash uint32) {
	for _, c := range []byte(name) {
		hash = hash<<4 + uint32(c)
		hash ^= hash >> 24 & 0xf0
	}
	return hash & 0x0fffffff
}
