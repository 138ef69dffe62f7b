// Package text turns the bytes of an input, however it was saved, into UTF-8 with Unix line ends.
package text

import (
	"bytes"
	"fmt"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

// Fault is the reason that bytes are not text.
type Fault struct {
	// Offset is its place in what Decode returned.
	Offset  int
	Message string
}

// Decode returns data as UTF-8 with no byte order mark, in which every line keeps its number. It reads UTF-8 and UTF-16,
// and takes bytes that are neither as Windows-1252, which includes Latin-1's letters. With a fault, it returns what it
// could decode. It never changes data, but the result may share memory with it.
func Decode(data []byte) ([]byte, *Fault) {
	if order, ok := utf16Order(data); ok {
		decoded, err := unicode.UTF16(order, unicode.UseBOM).NewDecoder().Bytes(data[:len(data)&^1])
		if err != nil || len(data)%2 != 0 {
			return decoded, &Fault{Message: "the file starts as UTF-16, but is cut short or is not text"}
		}
		data = decoded
	}
	data = bytes.TrimSuffix(data, []byte("\x1a")) // the end-of-file mark of old Windows tools
	data = unixLines(data)
	if at := indexControl(data); at >= 0 {
		return data, &Fault{at, fmt.Sprintf("this is a binary file, not text: it holds the byte 0x%02x", data[at])}
	}
	return dropMarks(toUTF8(data)), nil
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
