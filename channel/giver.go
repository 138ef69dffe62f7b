package channel

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"
)

// farewell is how long a rank 0 that has failed stays to tell the others why.
const farewell = 500 * time.Millisecond

// giver plays the part of rank 0.
type giver struct {
	*board
	// answers has the notes that repeat rank 0's nonce and are still there, by file.
	answers map[string]note
	// came has the ranks that have ever answered.
	came map[int]bool
}

func (g *giver) give(ctx context.Context, id []byte) error {
	if err := g.begin(); err != nil {
		return err
	}
	var conflict error
	err := watch(ctx, func() (bool, error) {
		if err := g.collect(); err != nil {
			return false, err
		}
		g.enroll()
		if conflict = g.conflict(); conflict != nil {
			return false, conflict
		}
		if g.mine.Awaited = g.awaited(); g.mine.Awaited == "" {
			g.mine.Done, g.mine.ID = true, id
		}
		return g.mine.Done, g.post()
	})
	if err != nil {
		if conflict == nil && ctx.Err() != nil {
			err = fmt.Errorf("%s: %w", g.mine.Awaited, err)
		}
		g.tell(err, conflict != nil)
		return err
	}
	err = watch(ctx, func() (bool, error) {
		err := g.collect()
		return len(g.waiting()) == 0, err
	})
	if err != nil {
		return fmt.Errorf("%s came, but did not take the ID: %w", describeRanks(spansOf(g.waiting())), err)
	}
	return nil
}

// begin clears away what earlier jobs have left, and posts the first note. A live rank whose note is swept too writes it
// again when it sees this one: so the note that counts comes last.
func (g *giver) begin() error {
	names, err := g.list("")
	if err != nil {
		return err
	}
	nonce := g.mine.Nonce
	// A first note tells whose files are this user's.
	g.mine.Nonce = ""
	if err := g.post(); err != nil {
		return err
	}
	g.sweep(names)
	g.mine.Nonce = nonce
	return g.post()
}

// collect brings answers up to date. A second rank 0 answers like any other rank.
func (g *giver) collect() error {
	roots, err := hear(g.board)
	if err != nil {
		return err
	}
	names, err := g.list(peerKind)
	if err != nil {
		return err
	}
	answers := make(map[string]note, len(names))
	add := func(key string, n note) {
		if slices.Contains(n.Heard, g.mine.Nonce) {
			answers[key] = n
		}
	}
	for _, n := range roots {
		add(n.Nonce, n)
	}
	for _, name := range names {
		if n, known := g.answers[name]; known {
			answers[name] = n
		} else if n, ok := g.read(name); ok {
			add(name, n)
		}
	}
	g.answers = answers
	return nil
}

// enroll addresses rank 0's note to all who have answered.
func (g *giver) enroll() {
	for _, n := range g.answers {
		g.mine.Members = append(g.mine.Members, n.Nonce)
		g.came[n.Rank] = true
	}
	slices.Sort(g.mine.Members)
	g.mine.Members = slices.Compact(g.mine.Members)
}

func (g *giver) conflict() error {
	taken := map[int]bool{0: true}
	for _, n := range slices.SortedFunc(maps.Values(g.answers), func(a, b note) int { return a.Rank - b.Rank }) {
		if n.Count != g.mine.Count {
			return fmt.Errorf("ranks disagree on the count: rank 0 says %d, rank %d says %d", g.mine.Count, n.Rank, n.Count)
		}
		if taken[n.Rank] {
			return fmt.Errorf("two processes claim rank %d (if they are of two jobs, give each its own %s)", n.Rank, jobVariable)
		}
		taken[n.Rank] = true
	}
	return nil
}

// waiting returns the ranks, in order, to which rank 0's note is addressed and that have not left.
func (g *giver) waiting() (ranks []int) {
	for _, n := range g.answers {
		if _, member := slices.BinarySearch(g.mine.Members, n.Nonce); member {
			ranks = append(ranks, n.Rank)
		}
	}
	slices.Sort(ranks)
	return ranks
}

// awaited says for whom rank 0 waits, or is "". Ranks that have given up on a missing one do not share its blame.
func (g *giver) awaited() string {
	if missing := gaps(slices.Sorted(maps.Keys(g.came)), g.mine.Count); len(missing) > 0 {
		return describeRanks(missing) + " did not come"
	}
	if missing := gaps(g.waiting(), g.mine.Count); len(missing) > 0 {
		return describeRanks(missing) + " came, but left"
	}
	return ""
}

// tell passes a failure on, as far as that can be done quickly. A conflict is also told to ranks that come late. A
// timeout is not: they may be trying again.
func (g *giver) tell(failure error, latecomers bool) {
	ctx, cancel := context.WithTimeout(context.Background(), farewell)
	defer cancel()
	g.mine.Failure, g.mine.Done, g.mine.ID = failure.Error(), false, nil
	_ = watch(ctx, func() (bool, error) {
		if err := g.collect(); err != nil {
			return false, err
		}
		if latecomers {
			g.enroll()
		}
		return !latecomers && len(g.waiting()) == 0, g.post()
	})
}
