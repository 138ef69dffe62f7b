// Package source reads an input file as text, and says with its place why it cannot.
package source

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"

	"github.com/symgen/symgen/internal/text"
	"github.com/symgen/symgen/model"
)

// MaxSize is the size, in bytes, of the largest file that is read.
const MaxSize = 16 << 20

// Read reads a regular file and decodes it.
func Read(path string) ([]byte, model.Diagnostics) {
	data, diags := ReadBytes(path)
	if diags.Failed() {
		return nil, diags
	}
	return Decode(path, data)
}

// ReadBytes reads a regular file, up to one byte more than Decode takes.
func ReadBytes(path string) ([]byte, model.Diagnostics) {
	data, err := readRegular(path)
	if err != nil {
		if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
			err = pathErr.Err
		}
		return nil, fault(model.Pos{File: path}, "cannot read the file: %v", err)
	}
	return data, nil
}

func readRegular(path string) ([]byte, error) {
	// Opening a pipe would block, so the kind is checked first.
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, err
	case info.IsDir():
		return nil, errors.New("it is a folder")
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not a regular file")
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	var data bytes.Buffer
	data.Grow(int(min(info.Size(), MaxSize)) + bytes.MinRead)
	_, err = data.ReadFrom(io.LimitReader(file, MaxSize+1))
	return data.Bytes(), errors.Join(err, file.Close())
}

// Decode returns the text of a file as [text.Decode] does, but with "\n" after its last line too. It never changes data.
func Decode(name string, data []byte) ([]byte, model.Diagnostics) {
	if len(data) > MaxSize {
		return nil, fault(model.Pos{File: name}, "the file is larger than the limit of %d MiB", MaxSize>>20)
	}
	data, bad := text.Decode(data)
	if bad != nil {
		return nil, fault(PosAt(name, data, bad.Offset), "%s", bad.Message)
	}
	if n := len(data); n > 0 && data[n-1] != '\n' {
		data = append(data[:n:n], '\n')
	}
	return data, nil
}

// PosAt returns the place of the byte at offset in data.
func PosAt(name string, data []byte, offset int) model.Pos {
	before := data[:min(offset, len(data))]
	return model.Pos{
		File: name,
		Line: 1 + bytes.Count(before, []byte("\n")),
		Col:  len(before) - bytes.LastIndexByte(before, '\n'),
	}
}

func fault(pos model.Pos, format string, args ...any) model.Diagnostics {
	var diags model.Diagnostics
	diags.Errorf(model.CodeInput, pos, format, args...)
	return diags
}
