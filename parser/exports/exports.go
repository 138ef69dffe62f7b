// Package exports lists the names that a shared library exports, from its file alone. Nothing in it is run.
//
// It is a part of the symgen command. Programs that only call a GPU library do not need it.
package exports

import (
	"debug/elf"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
)

// ReadFile returns the exports of an ELF or PE library of any architecture.
func ReadFile(path string) ([]string, error) {
	// Opening a pipe would block, so the kind is checked first.
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, errors.New("it is not a regular file")
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	names, err := read(file)
	return names, errors.Join(err, file.Close())
}

func read(file io.ReaderAt) (names []string, err error) {
	// The debug packages say that a damaged file may make them panic.
	defer func() {
		if fault := recover(); fault != nil {
			names, err = nil, fmt.Errorf("the library is damaged: %v", fault)
		}
	}()
	var magic [4]byte
	_, _ = file.ReadAt(magic[:], 0) // A file that is too short has neither magic.
	switch {
	case string(magic[:]) == elf.ELFMAG:
		names, err = readELF(file)
	case strings.HasPrefix(string(magic[:]), "MZ"):
		names, err = readPE(file)
	default:
		return nil, errors.New("it is no ELF or PE shared library")
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read the library's exports: %w", err)
	}
	return names, nil
}

// readELF returns the names that dlsym finds in the file itself.
func readELF(file io.ReaderAt) ([]string, error) {
	library, err := elf.NewFile(file)
	if err != nil {
		return nil, err
	}
	symbols, err := library.DynamicSymbols()
	var names []string
	for _, s := range symbols {
		oldVersion := s.HasVersion && s.VersionIndex.IsHidden()
		if s.Section != elf.SHN_UNDEF && elf.ST_BIND(s.Info) != elf.STB_LOCAL && !oldVersion {
			names = append(names, s.Name)
		}
	}
	return names, err
}
