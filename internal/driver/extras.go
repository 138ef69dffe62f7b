package driver

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/symgen/symgen/bind"
	"github.com/symgen/symgen/model"
)

const extraSuffix = ".go.in"

// extras returns the hand-written files beside the manifest, and those of the built-in library that these do not replace.
func (p *Project) extras() (extras []bind.Extra, diags model.Diagnostics) {
	if p.Manifest.File != "" {
		dir := filepath.Dir(p.Manifest.File)
		files, err := os.ReadDir(dir)
		diags = fileError(dir, err)
		for _, file := range files {
			if path := filepath.Join(dir, file.Name()); strings.HasSuffix(path, extraSuffix) && file.Type().IsRegular() {
				source, err := os.ReadFile(path)
				diags = append(diags, fileError(path, err)...)
				extras = append(extras, bind.Extra{File: path, Source: bytes.TrimPrefix(source, []byte("\ufeff"))})
			}
		}
	}
	if p.lib != nil {
		for _, extra := range p.lib.extras() {
			if !slices.ContainsFunc(extras, func(own bind.Extra) bool { return filepath.Base(own.File) == filepath.Base(extra.File) }) {
				extras = append(extras, extra)
			}
		}
	}
	return extras, diags
}
