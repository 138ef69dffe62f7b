package bind

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/symgen/symgen/model"
)

// Version is major, minor and patch.
type Version [3]int64

func parseVersion(text string) (v Version) {
	for i, part := range strings.SplitN(text, ".", len(v)) {
		v[i], _ = strconv.ParseInt(part, 10, 64) // The manifest's parser has checked it.
	}
	return v
}

// oldestCode returns the code of the oldest supported version, or 0 if the manifest does not tell.
func oldestCode(settings model.VersionSettings) int64 {
	v := parseVersion(settings.Oldest)
	for _, c := range settings.Codes {
		if code := v[0]*c.Major + v[1]*c.Minor + v[2]; c.Below == 0 || code < c.Below {
			return code
		}
	}
	return 0
}

func formatCode(settings model.VersionSettings, code int64) string {
	for _, c := range settings.Codes {
		if c.Below == 0 || code < c.Below {
			return fmt.Sprintf("%d.%d", code/c.Major, code%c.Major/c.Minor)
		}
	}
	return strconv.FormatInt(code, 10)
}
