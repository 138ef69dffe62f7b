package bridge

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/symgen/symgen/ffi"
	"github.com/symgen/symgen/ffi/internal/config"
)

// PathVariable returns the environment variable that says where a package's library is.
func PathVariable(pkg string) string { return "SYMGEN_" + strings.ToUpper(pkg) + "_PATH" }

// givenPaths returns the paths of the options, or else those of the package's variable.
func givenPaths(pkg string, options []ffi.Option) []string {
	var settings config.Load
	for _, option := range options {
		option(&settings)
	}
	if len(settings.Paths) == 0 {
		ffi.WithPath(filepath.SplitList(os.Getenv(PathVariable(pkg)))...)(&settings)
	}
	return settings.Paths
}

func (s *Spec) files() []string {
	if runtime.GOOS == "windows" {
		return s.Windows
	}
	return s.Linux
}

// candidates yields what to give the system's loader, in order. It is lazy, since the first one usually loads.
func (s *Spec) candidates(paths []string, yield func(string) bool) {
	for _, path := range paths {
		for _, file := range s.filesAt(path) {
			if !yield(file) {
				return
			}
		}
	}
	if len(paths) > 0 {
		return
	}
	for _, file := range s.files() {
		if !yield(file) {
			return
		}
		for _, pattern := range s.Folders {
			for _, folder := range expand(pattern) {
				if !yield(filepath.Join(folder, file)) {
					return
				}
			}
		}
	}
}

// filesAt returns the files that a user means by a path.
func (s *Spec) filesAt(path string) []string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return []string{path}
	}
	var files []string
	for _, file := range s.files() {
		files = append(files, filepath.Join(path, file))
	}
	return files
}

// expand returns the existing folders that a pattern stands for. An unset variable or a relative path gives none, so
// the current folder is never searched.
func expand(pattern string) []string {
	pattern = filepath.FromSlash(pattern)
	values := []string{""}
	if rest, ok := strings.CutPrefix(pattern, "$"); ok {
		end := strings.IndexRune(rest+string(filepath.Separator), filepath.Separator)
		values, pattern = filepath.SplitList(os.Getenv(rest[:end])), rest[end:]
	}
	var folders []string
	for _, value := range values {
		// A variable's value is a path, not a pattern.
		literal := strings.NewReplacer("[", "[[]", "*", "[*]", "?", "[?]").Replace(value)
		if (value != "" || len(values) == 1) && filepath.IsAbs(literal+pattern) {
			matches, _ := filepath.Glob(literal + pattern)
			folders = append(folders, matches...)
		}
	}
	return folders
}
