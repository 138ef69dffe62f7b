//go:build !linux

package channel

import (
	"io/fs"
	"os"
)

// NCCL runs on Linux alone. Elsewhere no file counts as private, so that a folder is refused.

const readFlags = os.O_RDONLY

func owner(fs.FileInfo) (user uint32, private bool) { return 0, false }

func peerProcess(int) int { return 0 }
