//go:build linux

package channel_test

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"github.com/symgen/symgen/channel"
	"github.com/symgen/symgen/internal/tests/support/clib"
)

// A job is killed while its ID is in the folder, and starts again with the very same variables.
func TestFilesOfAKilledJobAreNeverUsed(t *testing.T) {
	dir := meetingFolder(t)
	setVariables(t, "WORLD_SIZE=3 TORCHELASTIC_RUN_ID=none SYMGEN_CHANNEL_DIR="+dir+
		" SYMGEN_NCCL_PATH="+clib.Compile(t, "libnccl.so.2", "testdata/nccl.c"))
	root := start(t, []string{"RANK=0"}, rank("default exchange")...)
	victim := start(t, []string{"RANK=1"}, rank("default exchange")...)
	eventually(t, "rank 1's answer", func() bool { return strings.Contains(contents(t, dir), "rank 2 did not come") })
	kill(t, victim)
	start(t, []string{"RANK=2"}, rank("default exchange")...).ends(t, 0)
	kill(t, root)
	if left := contents(t, dir); len(files(t, dir)) != 2 || !strings.Contains(left, `"ID"`) {
		t.Fatalf("the killed job has left %s", left)
	}

	synctest.Test(t, func(t *testing.T) {
		again := []channel.Provider{fromEnvironment(t, "RANK=0"), fromEnvironment(t, "RANK=1"), fromEnvironment(t, "RANK=2")}
		wantError(t, again[1].ExchangeID(within(t, brief), make([]byte, 128)), "rank 0 has not come")
		if len(files(t, dir)) != 2 {
			t.Fatal("the stale files have gone too early for this test")
		}
		for _, err := range exchange(t, within(t, time.Second), again[0], again[2]) {
			wantError(t, err, "rank 1 did not come")
		}
		succeed(t, exchange(t, within(t, ample), again...))
	})
}

func kill(t *testing.T, p *process) {
	t.Helper()
	if err := p.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	_ = p.Wait()
}

// Rank 1 is shown a note that would be right in every way, were it not for the kind of its file.
func TestOnlyOwnPrivateFilesAreRead(t *testing.T) {
	for name, test := range map[string]struct {
		place    func(source, target string) error
		believed bool
	}{
		"a private file": {os.Rename, true},
		"a link":         {os.Symlink, false},
		"a pipe":         {func(_, target string) error { return syscall.Mkfifo(target, 0o600) }, false},
		"a public file": {func(source, target string) error {
			return errors.Join(os.Chmod(source, 0o666), os.Rename(source, target))
		}, false},
		"another user's": {func(source, target string) error {
			return errors.Join(os.Chown(source, 4242, 4242), os.Rename(source, target))
		}, false},
		"a cut file": {func(source, target string) error {
			return errors.Join(os.Truncate(source, 20), os.Rename(source, target))
		}, false},
	} {
		runInFakeTime(t, name, func(t *testing.T) {
			if name == "another user's" && os.Geteuid() != 0 {
				t.Skip("only root can give a file away")
			}
			dir := t.TempDir()
			ctx, cancel := context.WithCancel(within(t, ample))
			defer cancel()
			id, done := make([]byte, 1), make(chan error, 1)
			go func() { done <- channel.Folder(dir, "job", 1, 2).ExchangeID(ctx, id) }()
			var peer struct{ Job, Nonce string }
			eventually(t, "rank 1's note", func() bool { return json.Unmarshal([]byte(contents(t, dir)), &peer) == nil })

			note, err := json.Marshal(map[string]any{
				"Job": peer.Job, "Count": 2, "Nonce": "n", "Members": []string{peer.Nonce}, "Done": true, "ID": []byte{42},
			})
			source := filepath.Join(dir, "source")
			if err := errors.Join(err, os.WriteFile(source, note, 0o600), test.place(source, filepath.Join(dir, peer.Job+"root-x"))); err != nil {
				t.Fatal(err)
			}
			if !test.believed {
				time.AfterFunc(brief, cancel)
			}
			if err := <-done; (err == nil) != test.believed || (id[0] == 42) != test.believed {
				t.Errorf("got %v, %v", id, err)
			}
			succeed(t, exchange(t, within(t, ample), channel.Folder(dir, "job", 0, 2), channel.Folder(dir, "job", 1, 2)))
		})
	}
}
