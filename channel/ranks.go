package channel

import (
	"strconv"
	"strings"
)

// span is the ranks from first to last.
type span struct{ first, last int }

// spansOf joins the neighbours among ranks, which are in order.
func spansOf(ranks []int) (spans []span) {
	for _, rank := range ranks {
		if n := len(spans); n > 0 && spans[n-1].last+1 == rank {
			spans[n-1].last = rank
		} else {
			spans = append(spans, span{rank, rank})
		}
	}
	return spans
}

// gaps returns the ranks from 1 up to count that are not among present, which are in order.
func gaps(present []int, count int) (spans []span) {
	next := 1
	for _, rank := range append(present, count) {
		if rank > next {
			spans = append(spans, span{next, rank - 1})
		}
		next = rank + 1
	}
	return spans
}

// describeRanks returns such as "rank 2" or "ranks 1, 4-7".
func describeRanks(spans []span) string {
	parts := make([]string, len(spans))
	for i, s := range spans {
		if parts[i] = strconv.Itoa(s.first); s.last > s.first {
			parts[i] += "-" + strconv.Itoa(s.last)
		}
	}
	if len(spans) == 1 && spans[0].first == spans[0].last {
		return "rank " + parts[0]
	}
	return "ranks " + strings.Join(parts, ", ")
}
