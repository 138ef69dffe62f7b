package exports

import (
	"bytes"
	"debug/pe"
	"encoding/binary"
	"errors"
	"io"
)

const (
	// Places in the export directory.
	nameCountAt, nameTableAt = 24, 32
	// maxPENames follows from the 16 bits of an ordinal.
	maxPENames = 1 << 16
	// maxNameLen is the longest name that a compiler for Windows writes.
	maxNameLen = 4096
)

var errOutside = errors.New("its export table points outside the file")

// image reads a PE file by the addresses that it would be loaded at.
type image struct{ *pe.File }

// readPE walks the export directory, which debug/pe does not.
func readPE(file io.ReaderAt) ([]string, error) {
	parsed, err := pe.NewFile(file)
	if err != nil {
		return nil, err
	}
	var directory uint32
	switch header := parsed.OptionalHeader.(type) {
	case *pe.OptionalHeader32:
		directory = header.DataDirectory[pe.IMAGE_DIRECTORY_ENTRY_EXPORT].VirtualAddress
	case *pe.OptionalHeader64:
		directory = header.DataDirectory[pe.IMAGE_DIRECTORY_ENTRY_EXPORT].VirtualAddress
	}
	if directory == 0 {
		return nil, errors.New("it has no export table")
	}
	m := image{parsed}
	count, countErr := m.word(directory + nameCountAt)
	table, tableErr := m.word(directory + nameTableAt)
	if countErr != nil || tableErr != nil || count > maxPENames {
		return nil, errOutside
	}
	names, buffer := make([]string, count), make([]byte, maxNameLen+1)
	for i := range count {
		address, err := m.word(table + 4*i)
		name, _, ended := bytes.Cut(m.read(address, buffer), []byte{0})
		if err != nil || !ended {
			return nil, errOutside
		}
		names[i] = string(name)
	}
	return names, nil
}

// read returns as much of buffer as the section at address can fill.
func (m image) read(address uint32, buffer []byte) []byte {
	for _, section := range m.Sections {
		if offset := address - section.VirtualAddress; address >= section.VirtualAddress && offset < section.Size {
			n, _ := section.ReadAt(buffer, int64(offset)) // Callers check that they got enough.
			return buffer[:n]
		}
	}
	return nil
}

func (m image) word(address uint32) (uint32, error) {
	data := m.read(address, make([]byte, 4))
	if len(data) < 4 {
		return 0, errOutside
	}
	return binary.LittleEndian.Uint32(data), nil
}
