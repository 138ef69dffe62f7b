/** //go:generate touch owned
//go:build ignore
// +build ignore
+build ignore
//line /elsewhere.go:1
//export Owned
#cgo LDFLAGS: -owned
 * * / func init() { panic("owned") } / *
	//go:linkname owned runtime.owned
 - +build ignore
 */
typedef enum {
  FIRST,  ///< */ func init() { panic("owned") } /*
  SECOND, ///< //go:embed owned
} status;

/// go:nosplit
/// line owned.go:1
/// export Owned
/// import "C"
/// */ func init() { panic("owned") } /*
status call(const char *text);

typedef struct {
  int field; ///< `owned:"tag"` */ owned int /*
  /// go:notinheap
  int bits : 2;
} record;

/// go:generate touch owned
#define QUOTE "\"; func init() { panic(\"owned\") }; const _ = \""
#define LINES "\n//go:generate touch owned\n#cgo LDFLAGS: -owned\n`*/"
#define UNBOUND(x) x /* \
//go:generate touch owned */
#define ODD */ func init() { panic("owned") }
status labelled(void) __asm__("../owned\n//go:generate touch owned\n\"*/");
