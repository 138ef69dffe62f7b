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

// root plays the part of rank 0.
type root struct {
	*rendezvousDir
	// answers has the notes that repeat rank 0's nonce and are still there, by file.
	answers map[string]note
	// came has the ranks that have ever answered.
	came map[int]bool
}

func (r *root) give(ctx context.Context, id []byte) error {
	if err := r.begin(); err != nil {
		return err
	}
	var conflict error
	err := watch(ctx, func() (bool, error) {
		if err := r.collect(); err != nil {
			return false, err
		}
		r.enroll()
		if conflict = r.conflict(); conflict != nil {
			return false, conflict
		}
		if r.mine.Awaited = r.awaited(); r.mine.Awaited == "" {
			r.mine.Done, r.mine.ID = true, id
		}
		return r.mine.Done, r.post()
	})
	if err != nil {
		if conflict == nil && ctx.Err() != nil {
			err = fmt.Errorf("%s: %w", r.mine.Awaited, err)
		}
		r.tell(err, conflict != nil)
		return err
	}
	err = watch(ctx, func() (bool, error) {
		err := r.collect()
		return len(r.waiting()) == 0, err
	})
	if err != nil {
		return fmt.Errorf("%s came, but did not take the ID: %w", describeRanks(spansOf(r.waiting())), err)
	}
	return nil
}

// begin clears away what earlier jobs have left, and posts the first note. A live rank whose note is swept too writes it
// again when it sees this one: so the note that counts comes last.
func (r *root) begin() error {
	names, err := r.list("")
	if err != nil {
		return err
	}
	nonce := r.mine.Nonce
	// A first note tells whose files are this user's.
	r.mine.Nonce = ""
	if err := r.post(); err != nil {
		return err
	}
	r.sweep(names)
	r.mine.Nonce = nonce
	return r.post()
}

// collect brings answers up to date. A second rank 0 answers like any other rank.
func (r *root) collect() error {
	roots, err := hear(r.rendezvousDir)
	if err != nil {
		return err
	}
	names, err := r.list(peerKind)
	if err != nil {
		return err
	}
	answers := make(map[string]note, len(names))
	add := func(key string, n note) {
		if slices.Contains(n.Heard, r.mine.Nonce) {
			answers[key] = n
		}
	}
	for _, n := range roots {
		add(n.Nonce, n)
	}
	for _, name := range names {
		if n, known := r.answers[name]; known {
			answers[name] = n
		} else if n, ok := r.read(name); ok {
			add(name, n)
		}
	}
	r.answers = answers
	return nil
}

// enroll addresses rank 0's note to all who have answered.
func (r *root) enroll() {
	for _, n := range r.answers {
		r.mine.Members = append(r.mine.Members, n.Nonce)
		r.came[n.Rank] = true
	}
	slices.Sort(r.mine.Members)
	r.mine.Members = slices.Compact(r.mine.Members)
}

func (r *root) conflict() error {
	taken := map[int]bool{0: true}
	for _, n := range slices.SortedFunc(maps.Values(r.answers), func(a, b note) int { return a.Rank - b.Rank }) {
		if n.Count != r.mine.Count {
			return fmt.Errorf("ranks disagree on the count: rank 0 says %d, rank %d says %d", r.mine.Count, n.Rank, n.Count)
		}
		if taken[n.Rank] {
			return fmt.Errorf("two processes claim rank %d (if they are of two jobs, give each its own %s)", n.Rank, jobVariable)
		}
		taken[n.Rank] = true
	}
	return nil
}

// waiting returns the ranks, in order, to which rank 0's note is addressed and that have not left.
func (r *root) waiting() (ranks []int) {
	for _, n := range r.answers {
		if _, member := slices.BinarySearch(r.mine.Members, n.Nonce); member {
			ranks = append(ranks, n.Rank)
		}
	}
	slices.Sort(ranks)
	return ranks
}

// awaited says for whom rank 0 waits, or is "". Ranks that have given up on a missing one do not share its blame.
func (r *root) awaited() string {
	if missing := gaps(slices.Sorted(maps.Keys(r.came)), r.mine.Count); len(missing) > 0 {
		return describeRanks(missing) + " did not come"
	}
	if missing := gaps(r.waiting(), r.mine.Count); len(missing) > 0 {
		return describeRanks(missing) + " came, but left"
	}
	return ""
}

// tell passes a failure on, as far as that can be done quickly. A conflict is also told to ranks that come late. A
// timeout is not: they may be trying again.
func (r *root) tell(failure error, latecomers bool) {
	ctx, cancel := context.WithTimeout(context.Background(), farewell)
	defer cancel()
	r.mine.Failure, r.mine.Done, r.mine.ID = failure.Error(), false, nil
	_ = watch(ctx, func() (bool, error) {
		if err := r.collect(); err != nil {
			return false, err
		}
		if latecomers {
			r.enroll()
		}
		return !latecomers && len(r.waiting()) == 0, r.post()
	})
}
