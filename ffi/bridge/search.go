package bridge

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/symgen/symgen/ffi"
	"github.com/symgen/symgen/ffi/internal/config"
	"github.com/symgen/symgen/ffi/internal/dl"
	"github.com/symgen/symgen/ffi/internal/search"
)

// PathVariable returns the environment variable that says where a package's library is.
func PathVariable(pkg string) string { return "SYMGEN_" + strings.ToUpper(pkg) + "_PATH" }

// settingsOf sums the options. The package's variable stands in for missing paths.
func settingsOf(pkg string, options []ffi.Option) (settings config.Load) {
	for _, option := range options {
		option(&settings)
	}
	if len(settings.Paths) == 0 {
		ffi.WithPath(filepath.SplitList(os.Getenv(PathVariable(pkg)))...)(&settings)
	}
	return settings
}

// attempt is a file that a search has considered, and why it was not taken.
type attempt struct {
	path string
	err  error
}

// searching keeps one search from finding a library that another has loaded only to refuse it.
var searching sync.Mutex

var (
	errTriedAlready = errors.New("it has been tried")
	errOtherName    = errors.New("its name is not that of a supported version")
)

// findLibrary returns the first fit library, or nil, and every file that it has considered.
func findLibrary(spec *Spec, paths []string) (found *library, attempts []attempt) {
	searching.Lock()
	defer searching.Unlock()
	s := search.Search{Names: spec.Linux}
	if runtime.GOOS == "windows" {
		s.Names = spec.Windows
	}
	candidates := s.In(spec.Folders)
	if len(paths) > 0 {
		candidates = s.At(paths)
	}
	for name, err := range candidates {
		path := name
		if err == nil {
			err = dl.Try(name, spec.Global, func(file dl.Library) (err error) {
				if path = cmp.Or(file.Path(), name); !filepath.IsAbs(name) && !s.IsNew(path) {
					return errTriedAlready
				}
				found, err = check(spec, file, path)
				return err
			})
		}
		if !errors.Is(err, errTriedAlready) {
			attempts = append(attempts, attempt{path, err})
		}
		if err == nil {
			return found, attempts
		}
	}
	for _, path := range s.OtherVersions() {
		attempts = append(attempts, attempt{path, errOtherName})
	}
	return nil, attempts
}

// searchFailure returns the error of a search that has taken nothing. A library that loaded and was unfit decides its kind.
func searchFailure(pkg string, attempts []attempt) error {
	// What is there says more than what is not.
	slices.SortStableFunc(attempts, func(a, b attempt) int { return cmp.Compare(a.rank(), b.rank()) })
	var texts []string
	for _, a := range attempts {
		texts = append(texts, a.path+": "+strings.TrimPrefix(a.err.Error(), a.path+": "))
	}
	switch {
	case len(attempts) == 0 || attempts[0].rank() != unfit:
		return fmt.Errorf("%s: %w (%s can say where it is); tried %s",
			pkg, ffi.ErrNotFound, PathVariable(pkg), cmp.Or(strings.Join(texts, "; "), "nothing"))
	case len(attempts) == 1:
		return fmt.Errorf("%s: %w", pkg, attempts[0].err)
	default:
		return fmt.Errorf("%s: %w; also tried %s", pkg, attempts[0].err, strings.Join(texts[1:], "; "))
	}
}

// The ranks of attempts.
const (
	unfit = iota
	present
	absent
)

func (a attempt) rank() int {
	switch {
	case errors.Is(a.err, ffi.ErrVersion) || errors.Is(a.err, ffi.ErrMissingSymbol):
		return unfit
	case errors.Is(a.err, fs.ErrNotExist):
		return absent
	default:
		return present
	}
}
