package main

import (
	"bytes"
	"errors"
	"go/build"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/symgen/symgen/emit"
)

// change writes a file, or removes it if content is nil.
type change struct {
	path    string
	content []byte
}

// planChanges compares packages with their folders. A file that is not symgen's is never changed: if it is in the way,
// that is an error.
func (in *invocation) planChanges(outputs []output) []change {
	var changes []change
	taken := map[string]bool{}
	for _, out := range outputs {
		if absolute, _ := filepath.Abs(out.dir); taken[absolute] {
			in.fail(out.dir, "two packages would be written to this folder")
		} else {
			taken[absolute] = true
		}
		for _, file := range out.files {
			path := filepath.Join(out.dir, file.Name)
			switch old, err := readOwn(path); {
			case errors.Is(err, fs.ErrNotExist), err == nil && !sameText(old, file.Content):
				changes = append(changes, change{path, file.Content})
			default:
				in.failOn(path, err)
			}
		}
		present, _ := os.ReadDir(out.dir) // Reading its files has reported whatever is wrong with the folder.
		for _, entry := range present {
			written := slices.ContainsFunc(out.files, func(f emit.File) bool { return f.Name == entry.Name() })
			if path := filepath.Join(out.dir, entry.Name()); !written && strings.HasSuffix(path, ".go") {
				if _, err := readOwn(path); err == nil {
					changes = append(changes, change{path: path})
				} else if other := packageOf(path); other != "" && other != out.pkg {
					in.fail(path, "this file is of package %s, so package %s cannot share its folder: choose another folder or --package", other, out.pkg)
				}
			}
		}
	}
	return changes
}

// packageOf returns the package that a Go file is built into, or "" if the go command passes over the file.
func packageOf(path string) string {
	if built, _ := build.Default.MatchFile(filepath.Split(path)); !built {
		return ""
	}
	file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.PackageClauseOnly)
	if err != nil {
		return ""
	}
	if strings.HasSuffix(path, "_test.go") {
		return strings.TrimSuffix(file.Name.Name, "_test")
	}
	return file.Name.Name
}

// sameText ignores the line ends that git gives a checkout on Windows.
func sameText(onDisk, wanted []byte) bool {
	return bytes.Equal(bytes.ReplaceAll(onDisk, []byte("\r\n"), []byte("\n")), wanted)
}

var errForeign = errors.New("symgen did not write this, so it will not replace it: move it, or choose another folder")

// readOwn reads a file that symgen wrote.
func readOwn(path string) ([]byte, error) {
	info, err := os.Lstat(path)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, errForeign
	}
	content, err := os.ReadFile(path)
	if err == nil && !bytes.HasPrefix(content, []byte(emit.Marker)) {
		return nil, errForeign
	}
	return content, err
}

func (in *invocation) reportStale(changes []change) {
	for _, c := range changes {
		if c.content == nil {
			in.fail(c.path, "stale: symgen no longer writes this file")
		} else {
			in.fail(c.path, "stale: run symgen to write it")
		}
	}
}

// apply first writes every new content beside its file, so that a full disk or a locked folder leaves the old output whole.
func (in *invocation) apply(changes []change) bool {
	staged := map[string]string{}
	defer func() {
		for _, temporary := range staged {
			_ = os.Remove(temporary) // It is gone already if all went well.
		}
	}()
	for _, c := range changes {
		if c.content != nil {
			temporary, err := stage(c)
			if staged[c.path] = temporary; in.failOn(c.path, err) {
				return false
			}
		}
	}
	for _, c := range changes {
		commit := os.Remove
		if c.content != nil {
			commit = func(path string) error { return os.Rename(staged[path], path) }
		}
		if in.failOn(c.path, commit(c.path)) {
			return false
		}
	}
	return true
}

func stage(c change) (temporary string, err error) {
	dir := filepath.Dir(c.path)
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return "", err
	}
	file, err := os.CreateTemp(dir, ".symgen-*")
	if err != nil {
		return "", err
	}
	_, err = file.Write(c.content)
	return file.Name(), errors.Join(err, file.Close(), os.Chmod(file.Name(), 0o644))
}
