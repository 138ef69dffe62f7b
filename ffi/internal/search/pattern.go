package search

import (
	"cmp"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

const digits = "0123456789"

// alternatives returns the names that one with {a,b} in it stands for.
func alternatives(name string) (names []string) {
	head, rest, _ := strings.Cut(name, "{")
	choices, tail, closed := strings.Cut(rest, "}")
	if !closed || !strings.Contains(choices, ",") {
		return []string{name}
	}
	for choice := range strings.SplitSeq(choices, ",") {
		names = append(names, head+choice+tail)
	}
	return names
}

func isPattern(name string) bool { return strings.ContainsAny(name, `*?[\`) }

// expand returns the paths that a folder's pattern stands for. An unset variable or a relative path gives none, so the
// current folder is never searched.
func expand(pattern string) (folders []string) {
	const separator = string(filepath.Separator)
	pattern = filepath.FromSlash(pattern)
	volume := filepath.VolumeName(pattern)
	root, rest, _ := strings.Cut(pattern[len(volume):], separator)
	if variable, ok := strings.CutPrefix(root, "$"); ok {
		folders = filepath.SplitList(os.Getenv(variable)) // Its values are paths, not patterns.
		for i, value := range folders {
			if value != "" {
				folders[i] = filepath.Clean(value + separator) // "C:" is relative, and "C:\" is not.
			}
		}
	} else if root == "" {
		folders = []string{volume + separator}
	}
	folders = slices.DeleteFunc(folders, func(folder string) bool { return !filepath.IsAbs(folder) })
	for part := range strings.SplitSeq(rest, separator) {
		var below []string
		for _, folder := range folders {
			below = append(below, matches(folder, part)...)
		}
		folders = slices.Compact(below) // As of /usr/bin/.. and /usr/sbin/..
	}
	return folders
}

// matches returns the paths in a folder that a pattern matches, the newest version first. For a plain name, it does not look.
func matches(folder, pattern string) (paths []string) {
	if !isPattern(pattern) {
		return []string{filepath.Join(folder, pattern)}
	}
	files := list(folder, func(file string) bool {
		matched, _ := filepath.Match(foldCase(pattern), foldCase(file))
		return matched
	})
	for _, file := range files {
		paths = append(paths, filepath.Join(folder, file))
	}
	return paths
}

// list returns the wanted names in a folder, the newest version first.
func list(folder string, wanted func(file string) bool) (files []string) {
	entries, _ := os.ReadDir(folder) // What cannot be read holds nothing.
	for _, entry := range entries {
		if wanted(entry.Name()) {
			files = append(files, entry.Name())
		}
	}
	slices.SortFunc(files, newestFirst)
	return files
}

func foldCase(name string) string {
	if runtime.GOOS == "windows" {
		return strings.ToLower(name)
	}
	return name
}

// newestFirst orders names by their text, but by their numbers downwards: rocm-10.0, rocm-6.4.1, rocm-6.4.
func newestFirst(a, b string) int {
	for a != "" && b != "" {
		textA, numberA, restA := cutNumber(a)
		textB, numberB, restB := cutNumber(b)
		if order := cmp.Or(cmp.Compare(textA, textB), cmp.Compare(len(numberB), len(numberA)), cmp.Compare(numberB, numberA)); order != 0 {
			return order
		}
		a, b = restA, restB
	}
	return cmp.Compare(len(b), len(a))
}

// cutNumber splits a name around its first number, which loses its leading zeros.
func cutNumber(name string) (text, number, rest string) {
	start := strings.IndexAny(name+"0", digits)
	rest = strings.TrimLeft(name[start:], digits)
	return name[:start], strings.TrimLeft(name[start:len(name)-len(rest)], "0"), rest
}

// sameLibrary reports whether a file's name differs from a manifest's only in its version.
func sameLibrary(file, name string) bool {
	if stem, _, ok := strings.Cut(name, ".so"); ok && !strings.ContainsAny(stem, "*?[{") {
		version, ok := strings.CutPrefix(file, stem)
		return ok && (version == ".so" || strings.HasPrefix(version, ".so."))
	}
	// A DLL has its version anywhere in its name.
	file, name = foldCase(file), foldCase(name)
	for {
		file, name = strings.TrimLeftFunc(file, isVersionPart), strings.TrimLeftFunc(name, isVersionPart)
		if file == "" || name == "" || file[0] != name[0] {
			return file == name
		}
		file, name = file[1:], name[1:]
	}
}

func isVersionPart(r rune) bool { return strings.ContainsRune(digits+"._*?[]{,}", r) }

// rank is lower for a shorter name, and highest for one with no version.
func rank(file string) int {
	if strings.HasSuffix(file, ".so") {
		return math.MaxInt32
	}
	return len(file)
}
