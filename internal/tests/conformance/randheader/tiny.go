package randheader

import (
	"fmt"
	"strings"
)

// tinyRecords writes records of about two words and full of oddities, since there the conventions have most rules. Each
// gets a function that takes it in registers, if it can go there, and then again when those have run out.
func (w *writer) tinyRecords() {
	for i := range tinyCount {
		name := fmt.Sprint("rh_tiny", i)
		pack := w.oneIn(8)
		if pack {
			w.printf("#pragma pack(push, %d)", pick(w, 1, 2, 4, 8))
		}
		w.names = 0
		w.printf("typedef %s %s;", w.tiny(0, pick(w, mixed, mixed, floats, doubles)), name)
		if pack {
			w.printf("#pragma pack(pop)")
		}
		w.printf("%[1]s rh_pass%[2]d(int a, %[1]s b, float c, %[3]s%[1]s d, int e, double f);",
			name, i, strings.Repeat("long, ", w.IntN(9))+strings.Repeat("double, ", pick(w, 0, w.IntN(9))))
		w.records = append(w.records, ctype{name: name})
	}
}

func (w *writer) tiny(depth int, f flavor) string {
	scalar := func() string {
		switch {
		case f == floats && !w.oneIn(10):
			return "float"
		case f == doubles && !w.oneIn(10):
			return "double"
		}
		return pick(w, "char", "char", "short", "int", "float", "float", "double", "long long", "rh_loose")
	}
	var members []string
	for n := range 1 + w.IntN(3) {
		name := w.nextName()
		switch {
		case depth < 2 && w.oneIn(4):
			members = append(members, w.tiny(depth+1, f)+" "+pick(w, "", name, name+"[1]", name+"[2]"))
		case f == mixed && w.oneIn(4):
			t := w.integer()
			members = append(members, fmt.Sprintf("%s %s : %d", t.name, name, 1+w.IntN(t.bits)))
		default:
			members = append(members, scalar()+" "+name+pick(w, "", "", "", "", "[2]", "[3]")+w.attributes(25))
		}
		if w.oneIn(8) {
			members = append(members, pick(w, "int : 0", "long long : 0", "char : 3", "int : 32", scalar()+" "+w.nextName()+"[0]"))
			if n == 0 && w.oneIn(3) {
				members[0], members[1] = members[1], members[0]
			}
		}
	}
	return pick(w, "struct", "struct", "struct", "union") + " { " + strings.Join(members, "; ") + "; }" + w.attributes(6-2*min(1, depth))
}
