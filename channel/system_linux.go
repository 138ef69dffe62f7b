package channel

import (
	"io/fs"
	"syscall"
)

// readFlags keep a link from leading elsewhere, and a pipe from blocking the open.
const readFlags = syscall.O_RDONLY | syscall.O_NOFOLLOW | syscall.O_NONBLOCK

// owner returns the user of a file that nobody else may read or write.
func owner(info fs.FileInfo) (user uint32, private bool) {
	stat, ok := info.Sys().(*syscall.Stat_t)
	if !ok {
		return 0, false
	}
	return stat.Uid, info.Mode().IsRegular() && info.Mode().Perm()&0o077 == 0
}

// peerProcess returns the process at the other end of a local socket, or 0.
func peerProcess(socket int) int {
	peer, err := syscall.GetsockoptUcred(socket, syscall.SOL_SOCKET, syscall.SO_PEERCRED)
	if err != nil {
		return 0
	}
	return int(peer.Pid)
}
