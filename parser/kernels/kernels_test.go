package kernels

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/symgen/symgen/internal/devicecode"
	"github.com/symgen/symgen/internal/tests/support/expect"
	"github.com/symgen/symgen/model"
)

var both = []devicecode.Compiler{"nvrtc", "hiprtc"}

func TestKernelsAmongCPlusPlus(t *testing.T) {
	source, diags := Read("testdata/bound.cu", both, model.HeaderSettings{})
	if len(diags) > 0 {
		t.Fatal(diags)
	}
	var got []string
	for _, k := range source.Kernels {
		text := k.Namespace + k.Name
		for _, p := range k.Params {
			text += fmt.Sprintf(" %s:%d", p.Name, source.API.Size(p.Type))
			if element := devicecode.Element(source.API, p.Type); element != nil {
				text += fmt.Sprint("*", source.API.Size(element))
			}
		}
		got = append(got, text)
	}
	want := []string{
		"declaredFirst half:4", "fill_f32 out:8*4 value:4", "fill_u8 out:8*1 value:1", "tiles tile:88 more:8*88 open:80 mode:1", "nothing",
		"c::d::scoped inner:16 outer:1 shape:8 table:8*8 row:8*12 :4 type:8",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestDamagedSourceGivesKernelsOrAnError(t *testing.T) {
	text := string(expect.Value(os.ReadFile("testdata/bound.cu")))
	head, rest, _ := strings.Cut(text, "template <class U, int")
	whole := strings.Fields(strings.NewReplacer("(", " ( ", ")", " ) ", ";", " ; ", ",", " , ").Replace("template <class U, int" + rest))
	random, path := rand.New(rand.NewPCG(1, 1)), filepath.Join(t.TempDir(), "k.cu")
	for range 60 {
		words := slices.Clone(whole)
		for range 30 {
			// Round brackets stay, so that the preprocessor does not refuse the whole.
			if i := random.IntN(len(words)); !strings.ContainsAny(words[i], "(){}") {
				words[i] = []string{"", "", ";", ":", "=", "<", ",", "struct", "enum", "typedef", "__global__", "{}", "()"}[random.IntN(13)]
			}
		}
		expect.NoError(t, os.WriteFile(path, []byte(head+strings.Join(words, " ")), 0o666))
		source, diags := Read(path, both[:1], model.HeaderSettings{})
		if expect.Equal(t, source == nil, diags.Failed()); source != nil {
			expect.Equal(t, strings.Contains(source.Checks(), "static_assert"), true)
		}
	}
}
