package bind_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/symgen/symgen/internal/tests/support/golden"
)

// TestGolden checks these views of a case:
//
//	diagnostics    the messages. A case without this view must have none.
//	vet EXPORT...  what vet says of the table and a library with those exports
//	plan PART      a part of the plan, as planParts prints it
func TestGolden(t *testing.T) {
	golden.Each(t, func(t *testing.T, c *golden.Case) {
		if len(c.Diagnostics) > 0 && !slices.Contains(c.Wants(), "diagnostics") {
			t.Fatal(c.Diagnostics)
		}
		for _, name := range c.Wants() {
			if golden.IsOfBind(name) {
				c.Check(t, name, view(t, c, strings.Fields(name)))
			}
		}
	})
}

func view(t *testing.T, c *golden.Case, words []string) string {
	switch words[0] {
	case "diagnostics":
		return c.Diagnostics.String()
	case "vet":
		exported := map[string]bool{}
		for _, name := range words[1:] {
			exported[name] = true
		}
		_, diagnostics := c.Project.Vet(exported)
		return diagnostics.String()
	}
	printPart := planParts[strings.Join(words[1:], " ")]
	if printPart == nil || c.Package == nil {
		t.Fatalf("there is no %s\n%s", words, c.Diagnostics)
	}
	return strings.Join(printPart(c.Package.Plan), "\n")
}
