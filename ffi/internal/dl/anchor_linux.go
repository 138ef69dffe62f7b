//go:build (amd64 || arm64) && !symgen_off

package dl

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"unsafe"

	"golang.org/x/sys/unix"
)

// anchor is a library in memory that has no code: only an RPATH, and a dependency on the real library. The loader gives
// a dependency its parent's RPATH, both for what it links and for what it opens later. Nothing else can add a folder to
// the search of a running process.
type anchor struct {
	lib Library
	// fd stays open, since the loader and debuggers know the anchor by its path under /proc.
	fd int
}

var errNoAnchor = errors.New("the system does not load a library from memory")

// openWithNeighbours loads a library so that it finds the files in its own folder. The anchor may be nil.
func openWithNeighbours(name string) (Library, *anchor, error) {
	if !filepath.IsAbs(name) || Loaded(name) != 0 {
		lib, err := open(name, 0)
		return lib, nil, err
	}
	a, anchorErr := anchorFor(name)
	lib, err := open(name, 0)
	if err != nil && !errors.Is(anchorErr, errNoAnchor) {
		// Without its anchor, the library may have failed earlier, for a neighbour that is there.
		err = cmp.Or(anchorErr, err)
	}
	return lib, a, err
}

// anchorFor loads a library through an anchor, unless the loader looks in its folder anyway.
func anchorFor(path string) (*anchor, error) {
	program, own := ProgramFolders(), []string{filepath.Dir(path)}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		own = slices.Compact(append(own, filepath.Dir(target)))
	}
	// An RPATH has no way to quote its separator.
	own = slices.DeleteFunc(own, func(folder string) bool { return slices.Contains(program, folder) || strings.Contains(folder, ":") })
	if len(own) == 0 {
		return nil, nil //nolint:nilnil // no anchor is needed
	}
	holds := func(file string) bool {
		return slices.ContainsFunc(own, func(folder string) bool { return exists(filepath.Join(folder, file)) })
	}
	// What the user has set keeps its precedence. So does this system over another one's folder, such as a driver
	// container's, since the parts of two C libraries do not mix.
	before := program
	if holds(libcName) {
		before = append(before, defaultFolders()...)
	}
	for needed := []string{path}; ; {
		a, err := openAnchor(needed, slices.Concat(before, own))
		if err == nil {
			return a, nil
		}
		// A library with a RUNPATH inherits no RPATH, so the anchor must link the neighbour that it has missed.
		missed, _, _ := strings.Cut(err.Error(), ": ")
		if missed != filepath.Base(missed) || slices.Contains(needed, missed) || !holds(missed) {
			return nil, err
		}
		needed = append(needed, missed)
	}
}

func openAnchor(needed, folders []string) (*anchor, error) {
	pid, err := os.Readlink("/proc/self") // To a debugger, "self" would be the debugger.
	if err != nil {
		return nil, errNoAnchor
	}
	a := &anchor{}
	if a.fd, err = unix.MemfdCreate("symgen-rpath", unix.MFD_CLOEXEC); err != nil {
		return nil, errNoAnchor
	}
	path, image := fmt.Sprintf("/proc/%s/fd/%d", pid, a.fd), anchorImage(needed, strings.Join(folders, ":"))
	if n, _ := unix.Write(a.fd, image); n != len(image) {
		a.close()
		return nil, errNoAnchor
	}
	if a.lib, err = open(path, 0); err != nil {
		if a.close(); strings.HasPrefix(err.Error(), path+":") {
			return nil, errNoAnchor
		}
		return nil, err
	}
	return a, nil
}

func (a *anchor) close() {
	if a == nil {
		return
	}
	if a.lib != 0 {
		a.lib.close()
	}
	_ = unix.Close(a.fd) // Memory has nothing to flush.
}

// anchorStart is the part of an anchor that has a fixed size. Its strings follow its dynamic section, which follows this.
type anchorStart struct {
	// These are an Elf64_Ehdr.
	Identity                               [16]byte
	Type, Machine                          uint16
	Version                                uint32
	_, SegmentsOffset, _                   uint64
	_                                      uint32
	HeaderSize, SegmentSize, SegmentsCount uint16
	_                                      [3]uint16

	Segments [3]segment
	// The loader wants a hash table and a symbol table. These are empty.
	Hash   [4]uint32
	Symbol symbol
}

// segment is an Elf64_Phdr.
type segment struct {
	Type, Flags                                     uint32
	Offset, Address, _, FileSize, MemorySize, Align uint64
}

func anchorImage(needed []string, rpath string) []byte {
	const (
		headerSize, segmentSize, symbolSize, entrySize = 64, 56, 24, 16

		hashAt    = headerSize + 3*segmentSize
		symbolsAt = hashAt + 16
		dynamicAt = symbolsAt + symbolSize

		sharedObject, readWrite                   = 3, 6
		loadSegment, dynamicSegment, stackSegment = 1, 2, 0x6474e551
	)
	texts, entries := "\x00"+rpath+"\x00", []dynamicEntry{{tagRPath, 1}}
	for _, name := range needed {
		entries = append(entries, dynamicEntry{tagNeeded, uint64(len(texts))})
		texts += name + "\x00"
	}
	entries = append(entries, []dynamicEntry{{tagHash, hashAt}, {tagSymbols, symbolsAt}, {tagSymbolSize, symbolSize}, {tagStringsSize, uint64(len(texts))}}...)
	dynamicSize := uint64(len(entries)+2) * entrySize
	entries = append(entries, dynamicEntry{tagStrings, dynamicAt + dynamicSize}, dynamicEntry{Tag: tagEnd})
	size := dynamicAt + dynamicSize + uint64(len(texts))
	start := anchorStart{
		Identity: [16]byte{0x7f, 'E', 'L', 'F', 2, 1, 1}, // 64 bits, little-endian
		Type:     sharedObject, Machine: map[string]uint16{"amd64": 62, "arm64": 183}[runtime.GOARCH], Version: 1,
		SegmentsOffset: headerSize, HeaderSize: headerSize, SegmentSize: segmentSize, SegmentsCount: 3,
		Segments: [3]segment{
			{Type: loadSegment, Flags: readWrite, FileSize: size, MemorySize: size, Align: uint64(os.Getpagesize())},
			{Type: dynamicSegment, Flags: readWrite, Offset: dynamicAt, Address: dynamicAt, FileSize: dynamicSize, MemorySize: dynamicSize},
			{Type: stackSegment, Flags: readWrite}, // Without this, the loader would make every stack executable.
		},
		Hash: [4]uint32{1, 1},
	}
	return slices.Concat(bytesOf([]anchorStart{start}), bytesOf(entries), []byte(texts))
}

func bytesOf[T any](values []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(&values[0])), uintptr(len(values))*unsafe.Sizeof(values[0]))
}
