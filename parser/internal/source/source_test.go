package source

import (
	"encoding/binary"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf16"
)

func inUTF16(order binary.AppendByteOrder, text string) string {
	var data []byte
	for _, unit := range utf16.Encode([]rune(text)) {
		data = order.AppendUint16(data, unit)
	}
	return string(data)
}

func TestDecodeGivesTheCleanText(t *testing.T) {
	const clean = "// café\n\nint é;\n"
	crlf := strings.ReplaceAll(clean, "\n", "\r\n")
	for name, saved := range map[string]string{
		"clean":            clean,
		"BOM":              "\ufeff" + clean,
		"joined files":     "\ufeff// café\n\n\ufeffint é;\n",
		"CRLF":             crlf,
		"CRLF twice":       strings.ReplaceAll(clean, "\n", "\r\r\n"),
		"CR":               strings.ReplaceAll(clean, "\n", "\r"),
		"Latin-1":          strings.ReplaceAll(clean, "é", "\xe9"),
		"mixed encodings":  strings.Replace(clean, "é", "\xe9", 1),
		"no final newline": strings.TrimSuffix(clean, "\n"),
		"Ctrl-Z":           crlf + "\x1a",
		"UTF-16LE, BOM":    inUTF16(binary.LittleEndian, "\ufeff"+crlf),
		"UTF-16BE, BOM":    inUTF16(binary.BigEndian, "\ufeff"+clean),
		"UTF-16LE":         inUTF16(binary.LittleEndian, crlf),
		"UTF-16BE":         inUTF16(binary.BigEndian, clean),
	} {
		if got, diags := Decode("t.h", []byte(saved)); string(got) != clean || diags != nil {
			t.Errorf("%s: got %q, %v", name, got, diags)
		}
	}
}

func TestDecodeLeavesItsInputAlone(t *testing.T) {
	data := []byte("ab")
	if got, _ := Decode("t.h", data[:1]); string(got) != "a\n" || string(data) != "ab" {
		t.Errorf("got %q, and the input became %q", got, data)
	}
}

func TestDecodeRefuses(t *testing.T) {
	for data, want := range map[string]string{
		"\x7fELF\x02\x01\x01\x00\x00\x00": "t.h:1:5: this is a binary file",
		"int a;\r\nint \x00b;":            "t.h:2:5: this is a binary file",
		"\xff\xfea\x00b":                  "t.h:1:1: the file starts as UTF-16",
		strings.Repeat("a", MaxSize+1):    "t.h:1:1: the file is larger than the limit of 16 MiB",
	} {
		if _, diags := Decode("t.h", []byte(data)); !strings.HasPrefix(diags.String(), want) {
			t.Errorf("%.20q: got %q, want %q", data, diags, want)
		}
	}
}

func TestRead(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "é t.h")
	if err := os.WriteFile(path, []byte("a\r\nb"), 0o600); err != nil {
		t.Fatal(err)
	}
	if got, diags := Read(path); string(got) != "a\nb\n" || diags != nil {
		t.Errorf("got %q, %v", got, diags)
	}
	for path, want := range map[string]string{
		dir:          "it is a folder",
		os.DevNull:   "it is not a regular file",
		path + ".no": "cannot read the file",
	} {
		if _, diags := Read(path); !diags.Failed() || !strings.Contains(diags.String(), want) {
			t.Errorf("%s: got %q, want %q", path, diags, want)
		}
	}
}
