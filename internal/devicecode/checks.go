package devicecode

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/symgen/symgen/model"
)

// checksPrelude has a prefix on each name, since the source's macros are still defined. NVRTC has no offsetof.
const checksPrelude = `
#line 1 "<checks of the Go types>"
template <class... symgen_T> struct symgen_list { enum { symgen_count = sizeof...(symgen_T) }; };
template <class... symgen_T> __device__ symgen_list<symgen_T...> symgen_params(void (*)(symgen_T...));
template <int, class> struct symgen_at { typedef char *symgen_type; };
template <class symgen_H, class... symgen_T> struct symgen_at<0, symgen_list<symgen_H, symgen_T...>> { typedef symgen_H symgen_type; };
template <int symgen_I, class symgen_H, class... symgen_T>
struct symgen_at<symgen_I, symgen_list<symgen_H, symgen_T...>> : symgen_at<symgen_I - 1, symgen_list<symgen_T...>> {};
template <class symgen_T> __device__ symgen_T &symgen_value();
template <class symgen_T> struct symgen_bare;
template <class symgen_T> struct symgen_bare<symgen_T &> { typedef symgen_T symgen_type; };
template <class> struct symgen_float { enum { symgen_is = 0 }; };
template <> struct symgen_float<const volatile float> { enum { symgen_is = 1 }; };
template <> struct symgen_float<const volatile double> { enum { symgen_is = 1 }; };
#define SYMGEN_ELEMENT(T) symgen_bare<decltype(*symgen_value<T>())>::symgen_type
#define SYMGEN_IS(T, size, isFloat) (sizeof(T) == size && symgen_float<const volatile T>::symgen_is == isFloat)
#ifdef __CUDACC_RTC__
#define SYMGEN_OFFSET(T, field) __INTADDR__(&((T *)0)->field)
#else
#define SYMGEN_OFFSET(T, field) __builtin_offsetof(T, field)
#endif
`

// Checks returns C++ that compiles after the source only if the compiler has the sizes and offsets of s.API. It reaches
// each type through a kernel's real parameter, so that an option which changes the signature is caught too.
func (s *Source) Checks() string {
	c := checks{api: s.API, done: map[string]bool{}}
	c.text.WriteString(checksPrelude)
	for _, k := range s.Kernels {
		params := c.name("decltype(symgen_params(&::%s%s))", k.Namespace, k.Name)
		c.assert(fmt.Sprintf("%s::symgen_count == %d", params, len(k.Params)), "kernel %s: Go passes %d parameters", k.Name, len(k.Params))
		for i, p := range k.Params {
			what := fmt.Sprintf("kernel %s, parameter %d (%s)", k.Name, i+1, cmp.Or(p.Name, "unnamed"))
			param := c.name("symgen_at<%d, %s>::symgen_type", i, params)
			c.value(param, p.Type, what)
			if element := Element(c.api, p.Type); element != nil {
				c.value(c.name("SYMGEN_ELEMENT(%s)", param), element, what+", element")
			}
		}
	}
	return c.text.String()
}

type checks struct {
	api   *model.API
	text  strings.Builder
	names int
	// done holds the records whose fields have been checked.
	done map[string]bool
}

// name declares a typedef, and returns its name.
func (c *checks) name(format string, args ...any) string {
	c.names++
	fmt.Fprintf(&c.text, "typedef %s symgen_%d;\n", fmt.Sprintf(format, args...), c.names)
	return fmt.Sprint("symgen_", c.names)
}

func (c *checks) assert(condition, format string, args ...any) {
	fmt.Fprintf(&c.text, "static_assert(%s, %q);\n", condition, fmt.Sprintf(format, args...))
}

// value checks that the C++ type called name is t.
func (c *checks) value(name string, t *model.Type, what string) {
	t = c.api.Resolve(t)
	isFloat, kind := 0, ""
	if scalar, ok := c.api.Scalar(t); ok && scalar.Class == model.ClassFloat {
		isFloat, kind = 1, " of floating point"
	} else if ok {
		kind = " that are not floating point"
	}
	c.assert(fmt.Sprintf("SYMGEN_IS(%s, %d, %d)", name, c.api.Size(t), isFloat), "%s: Go has %d bytes%s", what, c.api.Size(t), kind)
	switch {
	case t.Kind == model.KindArray:
		c.value(c.name("SYMGEN_ELEMENT(%s)", name), t.Elem, what+", element")
	case t.Kind == model.KindRecord && !c.done[t.Name] && !IsBuiltin(c.api.Record(t.Name).Decl):
		c.done[t.Name] = true
		c.fields(name, c.api.Record(t.Name), 0, what)
	}
}

func (c *checks) fields(name string, record *model.Record, base int64, what string) {
	for _, f := range record.Fields {
		switch field := what + ", field " + f.Name; {
		case f.Bits != nil || c.api.Size(f.Type) == 0: // It has no address, or no size.
		case f.Name == "":
			c.fields(name, c.api.Record(c.api.Resolve(f.Type).Name), base+f.Offset, what)
		default:
			c.assert(fmt.Sprintf("SYMGEN_OFFSET(%s, %s) == %d", name, f.Name, base+f.Offset), "%s: Go has it at offset %d", field, base+f.Offset)
			c.value(c.name("decltype(%s::%s)", name, f.Name), f.Type, field)
		}
	}
}
