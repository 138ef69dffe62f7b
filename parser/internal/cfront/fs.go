package cfront

import (
	"bytes"
	"io/fs"
	"strings"
	"time"
)

// Open makes a pass the file system that cc reads.
func (p *pass) Open(name string) (fs.File, error) {
	f := p.lookUp(name)
	if f == nil {
		return nil, fs.ErrNotExist
	}
	return openFile{bytes.NewReader(f.code), f}, nil
}

func (p *pass) lookUp(name string) *file {
	if f := p.given[plainName(name)]; f != nil {
		return f
	}
	return p.config.open(name)
}

// lateReader makes its text only when cc has come to it.
type lateReader struct {
	make func() string
	text *strings.Reader
}

func (r *lateReader) Read(buffer []byte) (int, error) {
	if r.text == nil {
		r.text = strings.NewReader(r.make())
	}
	return r.text.Read(buffer)
}

// openFile is a file as an fs.File, and as its own fs.FileInfo.
type openFile struct {
	*bytes.Reader
	file *file
}

func (f openFile) Stat() (fs.FileInfo, error) { return f, nil }
func (f openFile) Close() error               { return nil }
func (f openFile) Name() string               { return f.file.name }
func (f openFile) Mode() fs.FileMode          { return 0 }
func (f openFile) ModTime() time.Time         { return time.Time{} }
func (f openFile) Sys() any                   { return nil }

// IsDir is true of the stand-in for a missing file, so that __has_include does not find it.
func (f openFile) IsDir() bool { return strings.HasPrefix(f.file.name, missingFolder) }
