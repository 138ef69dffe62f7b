package cfront

import (
	"slices"
	"strings"

	"github.com/symgen/symgen/model"
)

type comment struct {
	text               string
	line, col, endLine int
	afterCode          bool
}

// trails reports whether the comment is about what stands before it.
func (c comment) trails() bool {
	return c.afterCode || len(c.text) > 3 && c.text[3] == '<' && strings.ContainsRune("*/!", rune(c.text[2]))
}

// Doc returns the text of the comments just above first, and of those that follow last on its line. Either position may
// be zero. The file must have been preprocessed with this cache.
func (c *Cache) Doc(first, last model.Pos) string {
	parts := slices.Concat(leading(c.comments(first.File), first), trailing(c.comments(last.File), last))
	var lines []string
	for _, part := range parts {
		lines = append(lines, part.lines()...)
	}
	return strings.Trim(strings.Join(lines, "\n"), "\n")
}

// commentAfter returns the index of the first comment that starts after pos.
func commentAfter(comments []comment, pos model.Pos) int {
	i, _ := slices.BinarySearchFunc(comments, pos, func(c comment, pos model.Pos) int {
		if c.line != pos.Line {
			return c.line - pos.Line
		}
		return c.col - pos.Col
	})
	return i
}

func leading(comments []comment, pos model.Pos) []comment {
	end := commentAfter(comments, pos)
	start := end
	for line := pos.Line; start > 0 && comments[start-1].endLine >= line-1 && !comments[start-1].trails(); {
		start--
		if line = comments[start].line; strings.HasPrefix(comments[start].text, "/**") {
			break
		}
	}
	return comments[start:end]
}

func trailing(comments []comment, pos model.Pos) []comment {
	start := commentAfter(comments, pos)
	end := start
	for line := pos.Line; end < len(comments) && comments[end].trails(); end++ {
		if c := comments[end]; c.line != line && (c.afterCode || c.line != line+1) {
			break
		}
		line = comments[end].endLine
	}
	return comments[start:end]
}

// lines returns the comment's text without its markers, its margin of stars and its common indentation.
func (c comment) lines() []string {
	isBlock := c.text[1] == '*'
	text := c.text[2:]
	if isBlock {
		text = strings.TrimRight(strings.TrimSuffix(text, "*/"), "*")
	}
	text = strings.TrimPrefix(strings.TrimLeft(text, c.text[1:2]+"!"), "<")
	lines := strings.Split(text, "\n")
	lines[0] = strings.TrimSpace(lines[0])
	rest, indent := lines[1:], len(text)
	for i, line := range rest {
		if bare := strings.TrimLeft(line, " \t"); strings.HasPrefix(bare, "*") {
			line = strings.TrimLeft(bare, "*")
		}
		if rest[i] = strings.TrimRight(line, " \t"); rest[i] != "" {
			indent = min(indent, len(rest[i])-len(strings.TrimLeft(rest[i], " \t")))
		}
	}
	for i, line := range rest {
		rest[i] = line[min(indent, len(line)):]
	}
	return lines
}
