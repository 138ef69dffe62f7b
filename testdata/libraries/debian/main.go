// This program calls four libraries through packages that symgen makes of their headers with flags alone.
package main

import (
	"fmt"
	"runtime"
	"strings"
	"unsafe"

	"github.com/symgen/symgen/ffi"

	"example.com/user/expat"
	"example.com/user/sqlite"
	"example.com/user/zlib"
	"example.com/user/zstd"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

var text = strings.Repeat("symgen ", 100)

func main() {
	useZlib(must(zlib.Load()).Raw())
	useSQLite(must(sqlite.Load()))
	useExpat(must(expat.Load()))
	useZstd(must(zstd.Load()))
}

// useZlib fills a struct that C checks the size of, and keeps between calls.
func useZlib(z zlib.Raw) {
	plain, packed, unpacked := []zlib.Byte(text), make([]zlib.Byte, 100), make([]zlib.Byte, 1000)
	stream := &zlib.ZStream{NextIn: &plain[0], AvailIn: zlib.UInt(len(plain)), NextOut: &packed[0], AvailOut: zlib.UInt(len(packed))}
	var pinner runtime.Pinner
	defer pinner.Unpin()
	pinner.Pin(stream)
	started := z.DeflateInit(stream, 9, ffi.CString(zlib.ZlibVersion), int32(unsafe.Sizeof(*stream)))
	ended := z.Deflate(stream, zlib.ZFinish) == zlib.ZStreamEnd
	z.DeflateEnd(stream)
	size := zlib.ULong(len(unpacked))
	z.Uncompress(&unpacked[0], &size, &packed[0], stream.TotalOut)
	fmt.Println("zlib", started, ended, string(unpacked[:size]) == text)
}

// useSQLite passes handles, a double and a 64-bit integer.
func useSQLite(s *sqlite.Lib) {
	var db sqlite.Sqlite3
	var query sqlite.Stmt
	s.Raw().Open(ffi.CString(":memory:"), &db)
	defer s.Close_(db)
	s.Raw().PrepareV2(db, ffi.CString("select ? + ?"), -1, &query, nil)
	s.BindDouble(query, 1, 0.5)
	s.BindInt64(query, 2, 1<<40)
	fmt.Printf("sqlite %v %.1f ", s.Step(query) == sqlite.Row, s.ColumnDouble(query, 0))
	s.Finalize(query)
	s.Raw().PrepareV2(db, ffi.CString("select * from lost"), -1, &query, nil)
	fmt.Println(s.Errmsg(db))
}

// useExpat is called back, and gets a struct by value.
func useExpat(x *expat.Lib) {
	parser := x.ParserCreate("UTF-8")
	defer x.ParserFree(parser)
	var names []string
	handler, callback, err := expat.NewStartElementHandler(func(_ ffi.Ptr, name *expat.Char, _ **expat.Char) {
		names = append(names, ffi.GoString((*byte)(name)))
	})
	defer must(callback, err).Release()
	x.Raw().SetStartElementHandler(parser, handler)
	const document = "<a><b/><c></a>"
	status := x.Raw().Parse(parser, ffi.CString(document), int32(len(document)), 1)
	fmt.Println("expat", x.ExpatVersionInfo().Major, names, status, x.ErrorString(x.GetErrorCode(parser)))
}

func useZstd(z *zstd.Lib) {
	plain, packed, unpacked := []byte(text), make([]byte, 100), make([]byte, 1000)
	size := z.Raw().Compress(unsafe.Pointer(&packed[0]), 100, unsafe.Pointer(&plain[0]), uint64(len(plain)), 3)
	size = z.Raw().Decompress(unsafe.Pointer(&unpacked[0]), 1000, unsafe.Pointer(&packed[0]), size)
	fmt.Println("zstd", string(unpacked[:size]) == text, z.CParamGetBounds(zstd.CCompressionLevel).UpperBound)
}
