// Package codeobject reads what an AMD code object says of its kernels, which neither HSA nor HIP tells. It is for
// generated code.
package codeobject

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"errors"
	"io"
)

// Kernel is a kernel's metadata.
type Kernel struct {
	Name, Symbol                     string
	Args                             []Arg
	ArgsSize, GroupSize, PrivateSize uint32
	MostThreads                      uint32
	HasDynamicStack                  bool
}

// Arg is an argument. The Kind of one that the compiler adds starts with "hidden_".
type Arg struct {
	Kind         string
	Offset, Size uint32
}

// Read reads the metadata of a code object of version 3 or later.
func Read(image []byte) (kernels []Kernel, err error) {
	note, err := findMetadata(image)
	if err != nil {
		return nil, err
	}
	m := &msgpack{data: note}
	m.fields(map[string]func(){"amdhsa.kernels": func() {
		m.elements(func() { kernels = append(kernels, readKernel(m)) })
	}})
	if m.broken {
		return nil, errors.New("its metadata is damaged")
	}
	return kernels, nil
}

func readKernel(m *msgpack) (k Kernel) {
	m.fields(map[string]func(){
		".name":                       m.stringTo(&k.Name),
		".symbol":                     m.stringTo(&k.Symbol),
		".kernarg_segment_size":       m.numberTo(&k.ArgsSize),
		".group_segment_fixed_size":   m.numberTo(&k.GroupSize),
		".private_segment_fixed_size": m.numberTo(&k.PrivateSize),
		".max_flat_workgroup_size":    m.numberTo(&k.MostThreads),
		".uses_dynamic_stack":         func() { k.HasDynamicStack = m.expect(msgpackBool) != 0 },
		".args": func() {
			m.elements(func() {
				var arg Arg
				m.fields(map[string]func(){".value_kind": m.stringTo(&arg.Kind), ".offset": m.numberTo(&arg.Offset), ".size": m.numberTo(&arg.Size)})
				k.Args = append(k.Args, arg)
			})
		},
	})
	for _, arg := range k.Args {
		m.broken = m.broken || uint64(arg.Offset)+uint64(arg.Size) > uint64(k.ArgsSize)
	}
	return k
}

// findMetadata returns the content of the ELF note that has the metadata.
func findMetadata(image []byte) ([]byte, error) {
	const owner, metadataNote = "AMDGPU\x00", 32
	file, err := elf.NewFile(bytes.NewReader(image))
	if err != nil || file.Machine != elf.EM_AMDGPU {
		return nil, errors.New("it is not a whole ELF file for an AMD GPU (hipcc writes one with --genco --no-gpu-bundle-output)")
	}
	for _, segment := range file.Progs {
		if segment.Type != elf.PT_NOTE {
			continue
		}
		notes := io.NewSectionReader(segment, 0, int64(min(segment.Filesz, uint64(len(image)))))
		var header struct{ OwnerSize, Size, Type uint32 }
		for binary.Read(notes, binary.LittleEndian, &header) == nil {
			name, content := readPadded(notes, header.OwnerSize), readPadded(notes, header.Size)
			if string(name) == owner && header.Type == metadataNote {
				return content, nil
			}
		}
	}
	return nil, errors.New("it has no metadata of code object version 3 or later")
}

// readPadded reads a part of a note, which takes a multiple of 4 bytes. It is short if the segment ends first.
func readPadded(notes io.Reader, size uint32) []byte {
	data, _ := io.ReadAll(io.LimitReader(notes, (int64(size)+3)&^3))
	return data[:min(uint64(len(data)), uint64(size))]
}
