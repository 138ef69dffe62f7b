package header_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/symgen/symgen/model"
	"github.com/symgen/symgen/parser/header"
)

// The values are those of gcc on linux/amd64, linux/arm64 and windows/amd64. -1 stands for a macro that is not defined.
func TestStandardMacrosThatHeadersTest(t *testing.T) {
	const probe = "\n#ifdef %s\nenum { VALUE = %[1]s };\n#else\nenum { VALUE = -1 };\n#endif\n"
	for _, c := range []struct{ before, macro, want string }{
		{"#include <fcntl.h>", "O_DIRECTORY", "65536 16384 -1"},
		{"#include <fcntl.h>", "O_BINARY", "-1 -1 32768"},
		{"#include <fcntl.h>", "O_NOATIME", "-1 -1 -1"},
		{"#define _GNU_SOURCE\n#include <fcntl.h>", "O_NOATIME", "262144 262144 -1"},
		{"#include <stdio.h>\n#define _GNU_SOURCE\n#include <fcntl.h>", "O_NOATIME", "-1 -1 -1"},
		{"#include <errno.h>", "ECONNRESET", "104 104 108"},
		{"#include <stdio.h>", "__GLIBC__", "2 2 -1"},
		{"#include <stdio.h>", "BYTE_ORDER", "-1 -1 -1"},
		{"#include <stdlib.h>", "BYTE_ORDER", "1234 1234 -1"},
		{"#ifndef _WIN32\n#include <netdb.h>\n#endif", "EAI_AGAIN", "-3 -3 -1"},
		{"", "__WCHAR_WIDTH__", "32 32 16"},
		{"", "__GNUC_MINOR__", "2 2 0"},
		{"", "__SSE2__", "1 -1 1"},
		{"", "__ARM_NEON", "-1 1 -1"},
		{"", "__AVX__", "-1 -1 -1"},
	} {
		var got []string
		for _, api := range parse(t, written(t, c.before+fmt.Sprintf(probe, c.macro))).APIs {
			got = append(got, api.Enums[0].Values[0].Value.String())
		}
		expect(t, c.macro+" after "+c.before, strings.Join(got, " "), c.want)
	}
}

func sizesOf(snapshot *model.Snapshot, typedef string) (sizes []int64) {
	for _, api := range snapshot.APIs {
		sizes = append(sizes, api.Size(api.Typedef(typedef).Type))
	}
	return sizes
}

func TestLayoutThatAStandardMacroChooses(t *testing.T) {
	snapshot := parse(t, written(t, `#include <pthread.h>
		#if defined PTHREAD_BARRIER_SERIAL_THREAD && defined PTHREAD_MUTEX_INITIALIZER
		typedef pthread_barrier_t barrier;
		#else
		typedef char barrier;
		#endif`))
	expect(t, "sizes", sizesOf(snapshot, "barrier"), []int64{32, 32, 8})
}

func TestLayoutThatVectorInstructionsChoose(t *testing.T) {
	snapshot := parse(t, written(t, `#if defined __SSE2__
		#include <immintrin.h>
		typedef __m128i lanes;
		static inline lanes twice(lanes x) { return _mm_add_epi32(x, x); }
		#elif defined __ARM_NEON
		#include <arm_neon.h>
		typedef struct { int32x4_t low, high; } lanes;
		#else
		typedef int lanes;
		#endif
		typedef struct { char tag; lanes value; } box;`))
	expect(t, "sizes", sizesOf(snapshot, "box"), []int64{32, 48, 32})
}

func TestWideVectorIsListed(t *testing.T) {
	api := parse(t, written(t, "#ifdef __SSE2__\n#include <immintrin.h>\nvoid scale(__m256 x);\n#endif\nvoid plain(void);")).APIs[0]
	expect(t, "skipped", reasons(api), map[string]string{"scale": "it needs __m256, which is left out: a vector of 32 bytes is not supported here"})
}

func TestStandardMacroOfUnknownValue(t *testing.T) {
	api := parse(t, written(t, "#include <signal.h>\n#ifdef SIG_IGN\n#define IGNORE SIG_IGN\n#else\n#define IGNORE 0\n#endif")).APIs[0]
	expect(t, "skipped", reasons(api), map[string]string{"IGNORE": "SIG_IGN is not a constant"})
	if _, diags := header.Parse(written(t, "#include <sys/stat.h>\n#if S_ISDIR(0x4000)\nint f(void);\n#endif"), false); !diags.Failed() {
		t.Errorf("a condition that needs an unknown macro gave %s", diags)
	}
}

func TestWarnsWhereTheStandardHeadersEnd(t *testing.T) {
	for text, want := range map[string]string{
		"#define _POSIX_C_SOURCE 1\n#include <fcntl.h>\n#include <stdio.h>": "lib.h:2:10: warning: a feature macro such as _POSIX_C_SOURCE is defined",
		"\n#include <epoll.h>": "lib.h:2:10: warning: epoll.h is the system's copy",
	} {
		m := written(t, text)
		m.Header.Include = []string{testdata + "/system"}
		if _, diags := header.Parse(m, false); len(diags) != 1 || !strings.Contains(diags.String(), want) {
			t.Errorf("%s\ngave %swant %s", text, diags, want)
		}
	}
}
