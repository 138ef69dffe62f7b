// Package source turns a text file, however it was saved, into UTF-8 with Unix line ends.
package source

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"github.com/symgen/symgen/model"
)

// MaxSize is the size, in bytes, of the largest file that is read.
const MaxSize = 16 << 20

// Read reads a regular file and decodes it.
func Read(path string) ([]byte, model.Diagnostics) {
	data, err := readRegular(path)
	if err != nil {
		if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
			err = pathErr.Err
		}
		return nil, fault(model.Pos{File: path}, "cannot read the file: %v", err)
	}
	return Decode(path, data)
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

// Decode returns text as UTF-8 with no byte order mark, in which every line ends in "\n" and keeps its number. It reads
// UTF-8 and UTF-16, and takes bytes that are neither as Windows-1252, which includes Latin-1's letters. It never
// changes data, but the result may share memory with it.
func Decode(name string, data []byte) ([]byte, model.Diagnostics) {
	if len(data) > MaxSize {
		return nil, fault(model.Pos{File: name}, "the file is larger than the limit of %d MiB", MaxSize>>20)
	}
	if order, ok := utf16Order(data); ok {
		decoded, err := unicode.UTF16(order, unicode.IgnoreBOM).NewDecoder().Bytes(data)
		if err != nil || len(data)%2 != 0 {
			return nil, fault(model.Pos{File: name}, "the file starts as UTF-16, but is cut short or is not text")
		}
		data = decoded
	}
	data = bytes.TrimSuffix(data, []byte("\x1a")) // the end-of-file mark of old Windows tools
	data = unixLines(data)
	if at := indexControl(data); at >= 0 {
		return nil, fault(PosAt(name, data, at), "this is a binary file, not text: it holds the byte 0x%02x", data[at])
	}
	data = dropMarks(toUTF8(data))
	if n := len(data); n > 0 && data[n-1] != '\n' {
		data = append(data[:n:n], '\n')
	}
	return data, nil
}

// PosAt returns the place of the byte at offset in text.
func PosAt(name string, text []byte, offset int) model.Pos {
	before := text[:min(offset, len(text))]
	return model.Pos{
		File: name,
		Line: 1 + bytes.Count(before, []byte("\n")),
		Col:  len(before) - bytes.LastIndexByte(before, '\n'),
	}
}

// utf16Order recognises UTF-16 by its mark, or else by the zero halves of ASCII characters.
func utf16Order(data []byte) (order unicode.Endianness, ok bool) {
	switch {
	case bytes.HasPrefix(data, []byte{0xff, 0xfe}):
		return unicode.LittleEndian, true
	case bytes.HasPrefix(data, []byte{0xfe, 0xff}):
		return unicode.BigEndian, true
	}
	units := min(len(data), 4096) / 2
	var little, big int
	for i := range units {
		switch first, second := data[2*i], data[2*i+1]; {
		case first != 0 && second == 0:
			little++
		case first == 0 && second != 0:
			big++
		}
	}
	if big > little {
		return unicode.BigEndian, big > units/3
	}
	return unicode.LittleEndian, little > units/3
}

func unixLines(data []byte) []byte {
	if bytes.IndexByte(data, '\r') < 0 {
		return data
	}
	// "\r\r\n" is what converting a file to CRLF twice leaves.
	for _, end := range []string{"\r\r\n", "\r\n", "\r"} {
		data = bytes.ReplaceAll(data, []byte(end), []byte("\n"))
	}
	return data
}

func indexControl(data []byte) int {
	for i, c := range data {
		if c < ' ' && (c < '\t' || c > '\r') && c != 0x1b {
			return i
		}
	}
	return -1
}

// toUTF8 works byte by byte, since a file that several people edited may hold both encodings.
func toUTF8(data []byte) []byte {
	if utf8.Valid(data) {
		return data
	}
	text := make([]byte, 0, len(data)+len(data)/8)
	for len(data) > 0 {
		r, size := utf8.DecodeRune(data)
		if r == utf8.RuneError && size == 1 {
			r = charmap.Windows1252.DecodeByte(data[0])
		}
		text, data = utf8.AppendRune(text, r), data[size:]
	}
	return text
}

// dropMarks removes a byte order mark from the start of any line, where joining files leaves one.
func dropMarks(data []byte) []byte {
	data = bytes.TrimLeft(data, "\ufeff")
	if joined := []byte("\n\ufeff"); bytes.Contains(data, joined) {
		return bytes.ReplaceAll(data, joined, []byte("\n"))
	}
	return data
}

func fault(pos model.Pos, format string, args ...any) model.Diagnostics {
	var diags model.Diagnostics
	diags.Errorf(model.CodeInput, pos, format, args...)
	return diags
}
