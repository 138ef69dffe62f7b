// Package search finds the files that may be a library, in the order of docs/loading.md.
package search

import (
	"errors"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"

	"github.com/symgen/symgen/ffi/internal/dl"
)

// In a list of folders, these stand for the two halves of the system's own search.
const (
	programFolders = "@program"
	systemFolders  = "@system"
)

// Search is one search for a library. It offers no file twice.
type Search struct {
	// Names are the library's file names, the preferred first.
	Names []string

	files, folders fileSet
	// visited lists the folders that exist, for OtherVersions.
	visited     []string
	askedSystem bool
}

// Candidates yields what to give the system's loader: an absolute path, or a file name for its own search. A path that
// comes with an error has no file.
type Candidates = iter.Seq2[string, error]

type yielder = func(string, error) bool

// At yields the files that a user means by some paths of files or folders.
func (s *Search) At(paths []string) Candidates {
	return func(yield yielder) {
		for _, path := range paths {
			if absolute, err := filepath.Abs(path); err == nil {
				path = absolute
			}
			if s.visit(path) == nil {
				if !s.offer(path, yield) {
					return
				}
				continue
			}
			for _, name := range s.Names {
				if !s.inFolder(path, filepath.Base(name), yield) {
					return
				}
			}
		}
	}
}

// In yields the files in a manifest's folders and in the system's. It is lazy, since an early one usually loads.
func (s *Search) In(folders []string) Candidates {
	folders = withSystemSearch(folders)
	return func(yield yielder) {
		for _, name := range s.Names {
			if filepath.Base(name) != name {
				if !s.offer(filepath.Clean(name), yield) {
					return
				}
			} else if !s.everywhere(name, folders, yield) {
				return
			}
		}
	}
}

// withSystemSearch adds what a list lacks of the system's search, which comes first unless the list says otherwise.
func withSystemSearch(folders []string) []string {
	program, system := slices.Index(folders, programFolders), slices.Index(folders, systemFolders)
	switch {
	case program < 0 && system < 0:
		return slices.Concat([]string{programFolders, systemFolders}, folders)
	case program < 0:
		return slices.Concat(folders[:system], []string{programFolders}, folders[system:])
	case system < 0:
		return slices.Concat(folders, []string{systemFolders})
	default:
		return folders
	}
}

// everywhere yields the files of one name. Like the functions below, it reports whether to go on.
func (s *Search) everywhere(name string, places []string, yield yielder) bool {
	files := alternatives(name)
	presences := make([]dl.Presence, len(files))
	for i, file := range files {
		if isPattern(file) {
			continue
		}
		// Other libraries will get the copy that the process has, so a second one would be of no use.
		if presences[i] = dl.Locate(file); presences[i] == dl.InProcess && !yield(file, nil) {
			return false
		}
	}
	var searched fileSet
	for _, place := range places {
		var folders []string
		switch place {
		case programFolders:
			folders = dl.ProgramFolders()
		case systemFolders:
			var more bool
			if folders, more = s.askSystem(name, presences, yield); !more {
				return false
			}
		default:
			folders = expand(place)
		}
		for _, folder := range folders {
			if info := s.visit(folder); info != nil && searched.addInfo(info) && !s.inFolder(folder, name, yield) {
				return false
			}
		}
	}
	return true
}

// askSystem yields a name's alternatives for the loader's own search. That stops at its first file, fit or not, so
// askSystem returns the folders that may hold further ones.
func (s *Search) askSystem(name string, presences []dl.Presence, yield yielder) (folders []string, more bool) {
	s.askedSystem = true
	if !slices.ContainsFunc(presences, func(p dl.Presence) bool { return p != dl.Nowhere }) {
		return nil, yield(name, absent{fs.ErrNotExist})
	}
	for i, file := range alternatives(name) {
		if presences[i] == dl.Possible && !isPattern(file) && !yield(file, nil) {
			return nil, false
		}
	}
	return dl.SystemFolders(s.isVersion), true
}

// visit remembers a folder. It returns nil if the path is none.
func (s *Search) visit(path string) fs.FileInfo {
	info, err := os.Stat(path)
	if err != nil || !info.IsDir() {
		return nil
	}
	if s.folders.addInfo(info) {
		s.visited = append(s.visited, path)
	}
	return info
}

func (s *Search) inFolder(folder, name string, yield yielder) bool {
	found := false
	for _, pattern := range alternatives(name) {
		for _, path := range matches(folder, pattern) {
			if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
				continue
			}
			if found = true; !s.offer(path, yield) {
				return false
			}
		}
	}
	return found || yield(filepath.Join(folder, name), absent{fs.ErrNotExist})
}

func (s *Search) offer(path string, yield yielder) bool {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return yield(path, absent{errors.Unwrap(err)})
	case !info.Mode().IsRegular(): // The loader would wait for ever on a pipe.
		return yield(path, errors.New("it is not a regular file"))
	default:
		return !s.files.addInfo(info) || yield(path, nil)
	}
}

type absent struct{ cause error }

func (a absent) Error() string { return "cannot open it: " + a.cause.Error() }
func (a absent) Unwrap() error { return a.cause }

// IsNew reports whether the file that the system's loader has found for a name is new to the search.
func (s *Search) IsNew(path string) bool { return s.files.add(path) }

// OtherVersions returns the files in the folders so far whose names differ from the library's only in their numbers.
func (s *Search) OtherVersions() (paths []string) {
	if s.askedSystem {
		for _, folder := range dl.SystemFolders(s.isVersion) {
			s.visit(folder)
		}
	}
	for _, folder := range s.visited {
		files := list(folder, s.isVersion)
		// Of the links to one file, this keeps libz.so.1 rather than libz.so or libz.so.1.2.
		slices.SortStableFunc(files, func(a, b string) int { return rank(a) - rank(b) })
		for _, file := range files {
			if path := filepath.Join(folder, file); s.files.add(path) {
				paths = append(paths, path)
			}
		}
	}
	return paths
}

func (s *Search) isVersion(file string) bool {
	return slices.ContainsFunc(s.Names, func(name string) bool { return sameLibrary(file, filepath.Base(name)) })
}

// fileSet tells files apart by their identity, so that links do not count.
type fileSet []fs.FileInfo

func (s *fileSet) add(path string) (added bool) {
	info, err := os.Stat(path)
	return err == nil && s.addInfo(info)
}

func (s *fileSet) addInfo(info fs.FileInfo) (added bool) {
	if slices.ContainsFunc(*s, func(other fs.FileInfo) bool { return os.SameFile(info, other) }) {
		return false
	}
	*s = append(*s, info)
	return true
}
