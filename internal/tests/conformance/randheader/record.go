package randheader

import "fmt"

// heaviestMember bounds the weight of a record inside another.
const heaviestMember = 24

func (w *writer) record(i int) {
	t := ctype{name: fmt.Sprint("rh_record", i)}
	keyword, f := pick(w, "struct", "struct", "struct", "struct", "union"), flavor(w.IntN(int(flavors)))
	pack := w.oneIn(8)
	if pack {
		w.printf("#pragma pack(push, %d)", pick(w, 1, 2, 4, 8))
	}
	w.names = 0
	w.printf("typedef %s %s{", keyword, pick(w, "", t.name+"_s "))
	// Most are small, since those are the ones that go into registers.
	t.weight = w.members(pick(w, 1, 1, 2, 2, 2, 3, 3, 4, 5, 9), f, 0)
	if t.noMember = keyword == "struct" && w.oneIn(15); t.noMember {
		w.printf("%s tail[];", pick(w, "char", "float", "int64_t", "void *"))
	}
	w.printf("}%s %s;", w.attributes(8), t.name)
	if pack {
		w.printf("#pragma pack(pop)")
	}
	w.records = append(w.records, t)
	if w.oneIn(15) {
		t.name, t.noArray = t.name+"_aligned", true
		w.printf("typedef rh_record%d __attribute__((aligned(%d))) %s;", i, pick(w, 16, 32), t.name)
		w.records = append(w.records, t)
	}
}

// attributes returns packed and aligned, each once in about so many times.
func (w *writer) attributes(rarity int) (text string) {
	if w.oneIn(rarity) {
		text = " __attribute__((packed))"
	}
	if w.oneIn(rarity) {
		text += fmt.Sprintf(" __attribute__((aligned(%d)))", pick(w, 2, 4, 8, 16, 16, 16, 32, 64))
	}
	return text
}

func (w *writer) nextName() string {
	w.names++
	return w.name(w.names - 1)
}

// members writes n members, or more, and returns their weight.
func (w *writer) members(n int, f flavor, depth int) (weight int) {
	for range n {
		switch {
		case depth < 2 && w.oneIn(10):
			w.printf("%s {", pick(w, "struct", "union"))
			weight += w.members(1+w.IntN(3), f, depth+1)
			w.printf("}%s %s;", w.attributes(15), pick(w, "", "", w.nextName()))
		case f <= integers && w.oneIn(5):
			weight += w.bitFields()
		default:
			weight += w.member(f)
		}
		if w.oneIn(40) {
			w.printf("%s;", pick(w, "int : 0", "char : 3", "long long : 0", "short : 9", "float "+w.nextName()+"[0]"))
		}
	}
	return weight
}

func (w *writer) bitFields() int {
	n := 1 + w.IntN(4)
	for range n {
		t := w.integer()
		if w.oneIn(10) {
			t = integer{pick(w, w.enums...), 8}
		}
		w.printf("%s %s : %d%s;", t.name, w.nextName(), 1+w.IntN(pick(w, t.bits, min(t.bits, 7))), pick(w, "", "", "", "", "", "", "", " __attribute__((packed))"))
		if w.oneIn(8) {
			w.printf("%s : %d;", t.name, w.IntN(t.bits+1))
		}
	}
	return n
}

func (w *writer) member(f flavor) int {
	t := w.scalar(f)
	if len(w.records) > 0 && w.oneIn(5) {
		if record := pick(w, w.records...); record.weight <= heaviestMember && !record.noMember {
			t = record
		}
	}
	dims := ""
	for !t.noArray && t.weight < heaviestMember && w.oneIn(5) {
		n := pick(w, 1, 2, 2, 3, 5)
		dims, t.weight = dims+fmt.Sprintf("[%d]", n), t.weight*n
	}
	w.printf("%s %s%s%s;", t.name, w.nextName(), dims, w.attributes(30))
	return t.weight
}
