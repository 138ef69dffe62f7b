package kernels

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/symgen/symgen/internal/devicecode"
	"github.com/symgen/symgen/model"
	"github.com/symgen/symgen/parser/internal/cfront"
	"github.com/symgen/symgen/parser/internal/source"
)

// embedder collects the files that a source includes. It follows an #include under any condition, since an option at run
// time may change that.
type embedder struct {
	folders []string
	// paths has each file that was found, and files has them in the same order.
	paths []string
	files []devicecode.File
	// names maps a file's real path to its name.
	names map[string]string
	diags model.Diagnostics
}

func embed(path string, folders []string) ([]devicecode.File, model.Diagnostics) {
	e := &embedder{folders: folders, names: map[string]string{}}
	e.add(path)
	size := 0
	for i := 0; i < len(e.paths) && !e.diags.Failed(); i++ {
		text, diags := source.Read(e.paths[i])
		e.diags = append(e.diags, diags...)
		if size += len(text); size > cfront.MaxText || len(e.paths) > cfront.MaxIncludes {
			e.diags.Errorf(model.CodeInput, model.Pos{File: e.paths[i]},
				"the files to embed are over the limit of %d MiB or of %d files", cfront.MaxText>>20, cfront.MaxIncludes)
		}
		text = e.withNewNames(e.paths[i], text)
		e.files[i].Text = fmt.Sprintf("#line 1 %q\n%s", shownName(path, e.paths[i]), text)
	}
	return e.files, e.diags
}

// shownName is a file's path from the source's folder, so that the output does not depend on where symgen runs.
func shownName(sourcePath, path string) string {
	from, _ := filepath.Abs(filepath.Dir(sourcePath)) // Rel fails if these do.
	to, _ := filepath.Abs(path)
	relative, err := filepath.Rel(from, to)
	if err != nil {
		return filepath.Base(path)
	}
	return filepath.ToSlash(relative)
}

var oddInName = regexp.MustCompile(`[^\w.-]`)

// add returns the name that a file is included by. NVRTC knows no folders, and takes a name as it is written.
func (e *embedder) add(path string) string {
	identity, _ := filepath.Abs(path)
	if resolved, err := filepath.EvalSymlinks(identity); err == nil {
		identity = resolved
	}
	if e.names[identity] == "" {
		name := oddInName.ReplaceAllString(filepath.Base(path), "_")
		// The prefix keeps a file from hiding a header of the same name, such as math.h.
		if len(e.files) > 0 {
			name = fmt.Sprintf("%d_%s", len(e.files), name)
		}
		e.names[identity], e.paths, e.files = name, append(e.paths, path), append(e.files, devicecode.File{Name: name})
	}
	return e.names[identity]
}

var includedName = regexp.MustCompile(`^(?:"([^"]+)"|<([^>]+)>)`)

// withNewNames adds the files that a text includes, and returns it with their names.
func (e *embedder) withNewNames(path string, text []byte) []byte {
	lines := bytes.SplitAfter(text, []byte("\n"))
	for _, directive := range cfront.Lines(path, withoutRawStrings(path, text)) {
		if cfront.Directive(directive) != "include" || len(directive) < 3 {
			continue
		}
		pos := directive[2].Pos
		line := lines[pos.Line-1]
		before, rest := line[:min(pos.Col-1, len(line))], line[min(pos.Col-1, len(line)):]
		match := includedName.FindSubmatch(rest)
		if match == nil {
			e.diags.Add(model.Warning, model.CodeMissingInclude, pos, "", "a macro names this file, so it is not embedded: write the name itself")
			continue
		}
		folders := e.folders
		if match[1] != nil {
			folders = append([]string{filepath.Dir(path)}, folders...)
		}
		if found := search(folders, string(match[1])+string(match[2])); found != "" && !cfront.MatchesEnd(devicecode.VendorHeaders(), found) {
			lines[pos.Line-1] = slices.Concat(before, []byte(`"`+e.add(found)+`"`), rest[len(match[0]):])
		}
	}
	return bytes.Join(lines, nil)
}

func search(folders []string, name string) string {
	name = filepath.FromSlash(strings.ReplaceAll(name, `\`, "/"))
	for _, folder := range folders {
		path := name
		if !filepath.IsAbs(name) {
			path = filepath.Join(folder, name)
		}
		if info, err := os.Stat(path); err == nil && !info.IsDir() {
			return path
		}
	}
	return ""
}
