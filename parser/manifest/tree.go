package manifest

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/symgen/symgen/model"
)

// node is a TOML value and its place. go-toml's decoder keeps no places and stops at the first fault, so the tree is
// built from its parser.
type node struct {
	kind unstable.Kind // Table and Array stand for all their forms
	key  string
	pos  model.Pos
	text string
	// children are a table's values or an array's elements, in the file's order.
	children []*node
	byKey    map[string]*node
	// defined is false for a table that so far only longer keys imply.
	defined bool
}

type treeBuilder struct {
	name       string
	parser     unstable.Parser
	lineStarts []int
	diags      model.Diagnostics
}

// parseTree returns nil if the text is not TOML.
func parseTree(name string, text []byte) (*node, model.Diagnostics) {
	b := &treeBuilder{name: name}
	offset := 0
	for line := range bytes.Lines(text) {
		b.lineStarts, offset = append(b.lineStarts, offset), offset+len(line)
	}
	root := &node{kind: unstable.Table, pos: model.Pos{File: name, Line: 1, Col: 1}}
	current := root
	for b.parser.Reset(text); b.parser.NextExpression(); {
		if expr := b.parser.Expression(); expr.Kind == unstable.KeyValue {
			b.assign(current, expr)
		} else {
			current = b.open(root, expr)
		}
	}
	if err := b.parser.Error(); err != nil {
		offset = len(text) - 1
		if fault, ok := errors.AsType[*unstable.ParserError](err); ok && len(fault.Highlight) > 0 {
			offset = min(offset, cap(text)-cap(fault.Highlight))
		}
		if r, _ := utf8.DecodeRune(text[max(0, offset):]); r >= utf8.RuneSelf {
			// go-toml would name only the character's first byte.
			err = fmt.Errorf("it has %#U here; use plain spaces and quotes", r)
		}
		b.diags.Errorf(model.CodeInput, b.pos(max(0, offset)), "this is not valid TOML: %v", err)
		return nil, b.diags
	}
	return root, b.diags
}

func (b *treeBuilder) pos(offset int) model.Pos {
	line, _ := slices.BinarySearch(b.lineStarts, offset+1)
	return model.Pos{File: b.name, Line: line, Col: offset - b.lineStarts[line-1] + 1}
}

// descend follows a dotted key from table, making tables on the way, and returns the last one.
func (b *treeBuilder) descend(table *node, keys unstable.Iterator) *node {
	for keys.Next() {
		if table.kind == unstable.Array && !table.defined && len(table.children) > 0 {
			table = table.children[len(table.children)-1]
		}
		key, pos := string(keys.Node().Data), b.pos(int(keys.Node().Raw.Offset))
		if table.kind != unstable.Table {
			table = b.repeated(table, pos)
		}
		child := table.byKey[key]
		if child == nil {
			if table.byKey == nil {
				table.byKey = map[string]*node{}
			}
			child = &node{kind: unstable.Table, key: key, pos: pos}
			table.byKey[key], table.children = child, append(table.children, child)
		}
		table = child
	}
	return table
}

// repeated reports a second definition, and returns a table outside the tree to read it into.
func (b *treeBuilder) repeated(first *node, pos model.Pos) *node {
	b.diags.Errorf(model.CodeManifest, pos, "the key %.80q is already set on line %d", first.key, first.pos.Line)
	return &node{kind: unstable.Table, pos: pos}
}

func (b *treeBuilder) keyPos(expr *unstable.Node) model.Pos {
	keys := expr.Key()
	keys.Next()
	return b.pos(int(keys.Node().Raw.Offset))
}

// open returns the table that a [header] or a [[header]] starts.
func (b *treeBuilder) open(root *node, header *unstable.Node) *node {
	n, pos := b.descend(root, header.Key()), b.keyPos(header)
	switch {
	case !n.defined && header.Kind == unstable.Table && n.kind == unstable.Table:
		n.defined = true
		return n
	case !n.defined && header.Kind == unstable.ArrayTable && n.byKey == nil:
		element := &node{kind: unstable.Table, pos: pos}
		n.kind, n.children = unstable.Array, append(n.children, element)
		return element
	default:
		return b.repeated(n, pos)
	}
}

func (b *treeBuilder) assign(table *node, keyValue *unstable.Node) {
	n := b.descend(table, keyValue.Key())
	if n.defined || len(n.children) > 0 {
		n = b.repeated(n, b.keyPos(keyValue))
	}
	b.fill(n, keyValue.Value())
}

func (b *treeBuilder) fill(n *node, value *unstable.Node) {
	n.kind, n.text, n.defined = value.Kind, string(value.Data), true
	if n.kind == unstable.InlineTable {
		n.kind = unstable.Table
	}
	for children := value.Children(); children.Next(); {
		child := children.Node()
		if n.kind == unstable.Table {
			b.assign(n, child)
			continue
		}
		element := &node{pos: n.pos}
		if child.Raw.Length > 0 {
			element.pos = b.pos(int(child.Raw.Offset))
		}
		n.children = append(n.children, element)
		b.fill(element, child)
	}
}
