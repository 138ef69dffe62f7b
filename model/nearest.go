package model

import "strings"

// Nearest returns the known name that name is most likely a slip for, or "" if none is close. Case counts only to
// break a tie, and then the first in alphabetical order wins, so the order of known does not matter.
func Nearest(name string, known []string) string {
	const longest = 200
	if len(name) > longest {
		return ""
	}
	best, limit := "", min(max(1, len(name)/3), 4)
	lower := strings.ToLower(name)
	rows := make([]int, 3*(len(name)+len(lower)+1))
	for _, candidate := range known {
		if candidate == name || max(len(candidate)-len(name), len(name)-len(candidate)) > limit {
			continue
		}
		distance := editDistance(lower, strings.ToLower(candidate), limit, rows)
		if distance > limit || distance >= len(name) {
			continue
		}
		if best != "" && distance == limit {
			ours, theirs := editDistance(name, candidate, longest, rows), editDistance(name, best, longest, rows)
			if ours > theirs || ours == theirs && candidate > best {
				continue
			}
		}
		best, limit = candidate, distance
	}
	return best
}

// editDistance counts insertions, deletions, changes and swaps of neighbours. It gives up once that is over limit.
func editDistance(a, b string, limit int, rows []int) int {
	n := len(a) + 1
	older, last, row := rows[:n], rows[n:2*n], rows[2*n:3*n]
	for i := range last {
		last[i] = i
	}
	for j := range len(b) {
		row[0] = j + 1
		least := row[0]
		for i := range len(a) {
			cost := last[i]
			if a[i] != b[j] {
				cost = 1 + min(cost, row[i], last[i+1])
				if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
					cost = min(cost, older[i-1]+1)
				}
			}
			row[i+1], least = cost, min(least, cost)
		}
		if least > limit {
			return least
		}
		older, last, row = last, row, older
	}
	return last[len(a)]
}
