package channel

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"
)

// Folder returns a provider for a given rank and count, which passes the ID through files in dir. All ranks run as one
// user and give the same folder, which must exist, and the same job. Jobs that run at the same time need different names.
//
// Files are private, are written atomically, and are removed whether the exchange succeeds or fails. Those of a killed
// job are never believed, and the next job of that name removes them. Other users may be able to write to dir.
func Folder(dir, job string, rank, count int) Provider { return folder{dir, job, rank, count} }

type folder struct {
	dir, job    string
	rank, count int
}

func (f folder) RankAndCount(context.Context) (rank, count int, err error) {
	return f.rank, f.count, checkRank(f.rank, f.count)
}

func (folder) Close() error { return nil }

// ExchangeID is a handshake in which neither side believes a note that does not repeat its own nonce:
//
//  1. Each rank posts a note with a new nonce, and adds to it the nonce of every note of rank 0 that it sees.
//  2. Rank 0 lists the nonces of the notes that have its own. Once all ranks are there, it adds the ID.
//  3. A rank that finds its nonce beside the ID takes that, and removes its note.
//  4. When those have all gone, rank 0 removes its own.
func (f folder) ExchangeID(ctx context.Context, id []byte) error {
	if err := checkRank(f.rank, f.count); err != nil || f.count == 1 {
		return err
	}
	d := newRendezvousDir(f.dir, f.job, f.rank, f.count)
	var err error
	switch {
	case ctx.Err() != nil:
		err = ended(ctx)
	case f.rank == 0:
		err = (&root{rendezvousDir: d, came: map[int]bool{}}).give(ctx, id)
	default:
		err = take(ctx, d, id)
	}
	if err = errors.Join(err, d.withdraw()); err != nil {
		return fmt.Errorf("channel: rank %d of %d, meeting in %s: %w", f.rank, f.count, f.dir, err)
	}
	return nil
}

// watch calls step until it is done or fails, or ctx ends. It is slower than poll, to spare a shared file system.
func watch(ctx context.Context, step func() (done bool, err error)) error {
	for pause := time.Millisecond; ; pause = min(2*pause, 50*time.Millisecond) {
		if done, err := step(); done || err != nil {
			return err
		}
		select {
		case <-ctx.Done():
			return ended(ctx)
		case <-time.After(pause):
		}
	}
}

// hear returns the other notes of rank 0, stale ones too, and adds their nonces to this rank's.
func hear(d *rendezvousDir) (roots []note, err error) {
	names, err := d.list(rootKind)
	for _, name := range names {
		if n, ok := d.read(name); ok {
			roots = append(roots, n)
			if !slices.Contains(d.mine.Heard, n.Nonce) {
				d.mine.Heard = append(d.mine.Heard, n.Nonce)
			}
		}
	}
	return roots, err
}

// take is the part of a rank other than 0.
func take(ctx context.Context, d *rendezvousDir, id []byte) error {
	if err := d.post(); err != nil {
		return err
	}
	var reply *note
	err := watch(ctx, func() (bool, error) {
		roots, err := hear(d)
		if err != nil {
			return false, err
		}
		for _, n := range roots {
			if slices.Contains(n.Members, d.mine.Nonce) {
				if reply = &n; n.Done || n.Failure != "" {
					return true, nil
				}
			}
		}
		return false, d.post()
	})
	switch {
	case err != nil && ctx.Err() == nil:
		return err
	case reply == nil:
		return fmt.Errorf("rank 0 has not come, or has left (%s): %w", severalNodesAdvice, err)
	case err != nil:
		return fmt.Errorf("%s: %w", reply.Awaited, err)
	case reply.Failure != "":
		return errors.New("rank 0 reports: " + reply.Failure)
	case len(reply.ID) != len(id):
		return fmt.Errorf("rank 0 gives an ID of %d bytes, not %d", len(reply.ID), len(id))
	}
	copy(id, reply.ID)
	return nil
}
