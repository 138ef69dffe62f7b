package channel

import (
	"bytes"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// note is what one rank's file says.
type note struct {
	Job         string
	Rank, Count int
	// Nonce is new for each exchange. A note that repeats it was written since, by this user.
	Nonce string
	// Heard has the nonces of the notes of rank 0 that the writer has seen.
	Heard []string

	// The rest is rank 0's, and is meant only for the writers whose nonces are in Members.
	Members []string `json:",omitempty"`
	Awaited string   `json:",omitempty"`
	Failure string   `json:",omitempty"`
	Done    bool     `json:",omitempty"`
	ID      []byte   `json:",omitempty"`
}

// rendezvousDir is one rank's view of a folder in which each rank of a job keeps one note. Names end in random text and
// only this user's private files are read, so another user who can write there can neither take a name nor forge a note.
type rendezvousDir struct {
	path, prefix, name string
	mine               note
	// posted is what the file holds, and user whom the file system takes this process for.
	posted []byte
	user   uint32
}

// These follow the job's prefix in a file's name.
const (
	rootKind  = "root-"
	peerKind  = "peer-"
	draftKind = "draft-"
)

func newRendezvousDir(dir, job string, rank, count int) *rendezvousDir {
	digest := sha256.Sum256([]byte(job))
	d := &rendezvousDir{path: dir, prefix: fmt.Sprintf("symgen-channel-%x-", digest[:8])}
	d.mine = note{Job: d.prefix, Rank: rank, Count: count, Nonce: rand.Text()}
	if d.name = d.prefix + peerKind + rand.Text(); rank == 0 {
		d.name = d.prefix + rootKind + rand.Text()
	}
	return d
}

// post writes this rank's note, if it has changed. Readers see the old one or the new one, whole.
func (d *rendezvousDir) post() error {
	data, err := json.Marshal(d.mine)
	if err != nil || bytes.Equal(data, d.posted) {
		return err
	}
	// A rank 0 that starts just now may sweep the draft away.
	for range 3 {
		if err = d.replace(data); !errors.Is(err, fs.ErrNotExist) {
			break
		}
	}
	if err == nil {
		d.posted = data
	}
	return err
}

func (d *rendezvousDir) replace(data []byte) (err error) {
	draft, err := os.CreateTemp(d.path, d.prefix+draftKind)
	if err != nil {
		return err
	}
	defer func() {
		if err != nil {
			_, _ = draft.Close(), os.Remove(draft.Name())
		}
	}()
	info, err := draft.Stat()
	if err != nil {
		return err
	}
	var private bool
	if d.user, private = owner(info); !private {
		return fmt.Errorf("files in %s cannot be kept private", d.path)
	}
	if _, err := draft.Write(data); err != nil {
		return err
	}
	if err := draft.Close(); err != nil {
		return err
	}
	return os.Rename(draft.Name(), filepath.Join(d.path, d.name))
}

// withdraw removes this rank's note.
func (d *rendezvousDir) withdraw() error {
	if d.posted == nil {
		return nil
	}
	if err := os.Remove(filepath.Join(d.path, d.name)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// list returns the names of the job's other files of a kind, in order. No kind means all.
func (d *rendezvousDir) list(kind string) (names []string, err error) {
	entries, err := os.ReadDir(d.path)
	for _, entry := range entries {
		if name := entry.Name(); name != d.name && strings.HasPrefix(name, d.prefix+kind) {
			names = append(names, name)
		}
	}
	return names, err
}

func (d *rendezvousDir) trusts(info fs.FileInfo) bool {
	user, private := owner(info)
	return private && user == d.user
}

// read returns the note in a file. ok is false for one that has gone, is not this user's alone, or is not the job's.
func (d *rendezvousDir) read(name string) (n note, ok bool) {
	file, err := os.OpenFile(filepath.Join(d.path, name), readFlags, 0)
	if err != nil {
		return n, false
	}
	defer func() { _ = file.Close() }()
	if info, err := file.Stat(); err != nil || !d.trusts(info) {
		return n, false
	}
	err = json.NewDecoder(file).Decode(&n)
	return n, err == nil && n.Job == d.mine.Job && n.Rank >= 0 && n.Rank < n.Count
}

// sweep removes those of the named files that are this user's. One that stays does no harm.
func (d *rendezvousDir) sweep(names []string) {
	for _, name := range names {
		path := filepath.Join(d.path, name)
		if info, err := os.Lstat(path); err == nil && d.trusts(info) {
			_ = os.Remove(path)
		}
	}
}
