//go:build long || cross

package conformance

import (
	"flag"
	"fmt"
	"path/filepath"
	"testing"

	"github.com/symgen/symgen/internal/tests/conformance/randheader"
	"github.com/symgen/symgen/model"
)

var headers = flag.Uint64("headers", 1, "the number of random headers, whose seeds count up from -seed")

// TestRandomHeaders generates packages from random headers, some at a time to share a program.
func TestRandomHeaders(t *testing.T) {
	const batch = 10
	for first, end := *seed, *seed+*headers; first < end; first += batch {
		t.Run(fmt.Sprint("seed", first), func(t *testing.T) {
			work := workFolder(t)
			var subjects []*subject
			for n := first; n < min(end, first+batch); n++ {
				subjects = append(subjects, random(t, work, n))
			}
			conform(t, work, subjects)
		})
	}
}

func random(t *testing.T, work string, seed uint64) *subject {
	name := fmt.Sprint(randomPackage, seed)
	file := filepath.Join(work, name+".h")
	writeFile(t, []byte(randheader.Write(seed)), file)
	s := generate(t, work, &model.Manifest{Package: name, Prefixes: []string{randheader.Prefix}, Header: model.HeaderSettings{Files: []string{file}}})
	s.seed, s.hint = seed, fmt.Sprintf(" (to see them again: -run TestRandomHeaders -seed %d -headers 1 -keep)", seed)
	return s
}
