//go:build (amd64 || arm64) && !symgen_off

package dl

import (
	"bytes"
	"encoding/binary"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const libcName = "libc.so.6"

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// ProgramFolders returns the absolute folders of the program's RPATH, LD_LIBRARY_PATH and its RUNPATH, in the loader's order.
func ProgramFolders() []string {
	program := Loaded("").linkMap()
	list := os.Getenv("LD_LIBRARY_PATH")
	if runPath := program.text(tagRunPath); runPath != "" {
		list += ":" + runPath
	} else {
		list = program.text(tagRPath) + ":" + list
	}
	folders := splitFolders(list)
	for i, folder := range folders {
		if rest, ok := strings.CutPrefix(strings.Replace(folder, "${ORIGIN}", "$ORIGIN", 1), "$ORIGIN"); ok {
			executable, _ := os.Executable()
			folder = filepath.Dir(executable) + rest
		}
		folders[i] = filepath.Clean(folder)
	}
	return slices.DeleteFunc(folders, func(folder string) bool { return !filepath.IsAbs(folder) })
}

// splitFolders splits a list as the loader does.
func splitFolders(list string) []string {
	return filepath.SplitList(strings.ReplaceAll(list, ";", ":"))
}

// foundInCurrentFolder reports whether the loader could take a file name from the current folder, because of a stray
// colon such as "LD_LIBRARY_PATH=/x:$LD_LIBRARY_PATH" leaves.
func foundInCurrentFolder(name string) bool {
	return slices.Contains(splitFolders(os.Getenv("LD_LIBRARY_PATH")), "") && exists(name)
}

// SystemFolders returns the folders in which the loader's cache has a wanted file, and then the loader's default ones.
func SystemFolders(wanted func(file string) bool) (folders []string) {
	cache, _ := os.ReadFile("/etc/ld.so.cache") // A system may have none.
	for _, path := range cachedPaths(cache) {
		if folder, file := filepath.Split(path); wanted(file) && filepath.IsAbs(folder) {
			folders = append(folders, filepath.Clean(folder))
		}
	}
	return append(folders, defaultFolders()...)
}

func defaultFolders() []string {
	folders := []string{"/usr/lib64", "/usr/lib"}
	if path := Loaded(libcName).Path(); filepath.IsAbs(path) {
		return append([]string{filepath.Dir(path)}, folders...)
	}
	return folders
}

// cachedPaths returns the files in glibc's cache, but not those that are built for particular processors.
func cachedPaths(cache []byte) (paths []string) {
	const countAt, headerSize, entrySize, pathAt, processorAt = 20, 48, 24, 8, 16
	// Before glibc 2.32, an older format stands in front.
	start := bytes.Index(cache, []byte("glibc-ld.so.cache1.1"))
	if start < 0 || len(cache) < start+headerSize {
		return nil
	}
	cache = cache[start:]
	text, entries := string(cache), cache[headerSize:]
	for range min(int(binary.LittleEndian.Uint32(cache[countAt:])), len(entries)/entrySize) {
		offset := int(binary.LittleEndian.Uint32(entries[pathAt:]))
		if offset < len(text) && binary.LittleEndian.Uint64(entries[processorAt:]) == 0 {
			path, _, _ := strings.Cut(text[offset:], "\x00")
			paths = append(paths, path)
		}
		entries = entries[entrySize:]
	}
	return paths
}
