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

// findLibrary returns the first fit library. With or without an error, considered lists every file that it has considered.
func findLibrary(spec *Spec, paths []string) (found *library, considered func() []attempt, err error) {
	var attempts []attempt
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
			return found, func() []attempt { return attempts }, nil
		}
	}
	failure := &searchError{pkg: spec.Package, cause: ffi.ErrNotFound, attempts: sync.OnceValue(func() []attempt {
		for _, path := range s.OtherVersions() {
			attempts = append(attempts, attempt{path, errOtherName})
		}
		return attempts
	})}
	if i := slices.IndexFunc(attempts, func(a attempt) bool { return a.rank() == unfit }); i >= 0 {
		failure.cause = attempts[i].err
	}
	return nil, failure.attempts, failure
}

// searchError is the error of a search that has taken nothing.
type searchError struct {
	pkg string
	// cause is the error of the first library that loaded and was unfit, or else ffi.ErrNotFound.
	cause error
	// attempts reads whole folders for other versions. A program that only falls back to something else never calls it.
	attempts func() []attempt
}

func (e *searchError) Unwrap() error { return e.cause }

func (e *searchError) Error() string {
	// What is there says more than what is not.
	attempts := slices.SortedStableFunc(slices.Values(e.attempts()), func(a, b attempt) int { return cmp.Compare(a.rank(), b.rank()) })
	var texts []string
	for _, a := range attempts {
		texts = append(texts, a.path+": "+strings.TrimPrefix(a.err.Error(), a.path+": "))
	}
	switch {
	case errors.Is(e.cause, ffi.ErrNotFound):
		return fmt.Sprintf("%s: %v (%s can say where it is); tried %s", e.pkg, e.cause, PathVariable(e.pkg), cmp.Or(strings.Join(texts, "; "), "nothing"))
	case len(texts) == 1:
		return fmt.Sprintf("%s: %v", e.pkg, e.cause)
	default:
		return fmt.Sprintf("%s: %v; also tried %s", e.pkg, e.cause, strings.Join(texts[1:], "; "))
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
