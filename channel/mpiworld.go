package channel

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"sync"

	"github.com/symgen/symgen/ffi"
	"github.com/symgen/symgen/generated/mpi"
)

// world is what all MPI providers share, since a process initializes MPI once.
var world = mpiWorld{turn: make(chan struct{}, 1)}

type mpiWorld struct {
	// turn is held during MPI calls. It is a lock whose wait can be cancelled, and guards broken and pinned.
	turn chan struct{}
	// broken is why MPI is of no more use: it is left in a call or a collective, and neither can be withdrawn.
	broken error
	// pinned holds the buffer of such a collective, which MPI may still write.
	pinned *runtime.Pinner

	mu        sync.Mutex
	providers int
	// finalize is set while MPI is this package's to finalize.
	finalize func() error
	// unsure says that the last thing tried has failed, so that the other ranks may never finalize.
	unsure bool
}

func (w *mpiWorld) retain() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.providers++
}

func (w *mpiWorld) release() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.providers--; w.providers > 0 || w.finalize == nil || w.unsure {
		return nil
	}
	finalize := w.finalize
	w.finalize = nil
	return finalize()
}

func (w *mpiWorld) setUnsure(unsure bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.unsure = unsure
}

// use runs calls on this thread, with MPI initialized and no other provider in it.
func (w *mpiWorld) use(ctx context.Context, lib *mpi.Lib, calls func() error) error {
	if ctx.Err() != nil {
		w.setUnsure(true)
		return ended(ctx)
	}
	select {
	case w.turn <- struct{}{}:
		defer func() { <-w.turn }()
	case <-ctx.Done():
		return ended(ctx)
	}
	if w.broken != nil {
		return fmt.Errorf("MPI is of no use after an earlier failure: %s", w.broken.Error())
	}
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if err := w.start(ctx, lib); err != nil {
		return err
	}
	if err := checkThread(lib); err != nil {
		return err
	}
	w.broken = calls()
	w.setUnsure(w.broken != nil)
	return w.broken
}

// start initializes MPI if nobody has.
func (w *mpiWorld) start(ctx context.Context, lib *mpi.Lib) error {
	if finalized, err := lib.Finalized(); err != nil {
		return err
	} else if finalized != 0 {
		return errors.New("MPI has been finalized, and cannot start again: keep a provider open until the last Open")
	}
	if initialized, err := lib.Initialized(); err != nil || initialized != 0 {
		return err
	}
	results, stop := make(chan error, 1), make(chan struct{})
	go runMainThread(lib, results, stop)
	select {
	case w.broken = <-results:
	case <-ctx.Done():
		w.broken = fmt.Errorf("not all ranks came to MPI_Init_thread: %w", ended(ctx))
	}
	if w.broken != nil {
		return w.broken
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.finalize = func() error {
		close(stop)
		return <-results
	}
	return nil
}

// runMainThread makes the two calls that block, and that MPI wants on one thread. It sends the result of each.
func runMainThread(lib *mpi.Lib, results chan<- error, stop <-chan struct{}) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	// Goroutines move between threads, and the host program may go on to use MPI as well.
	_, err := lib.InitThread(mpi.ThreadMultiple)
	ffi.RepairSignalHandlers() // MPI loads its transports here, and some install handlers.
	if err == nil {
		err = lib.CommSetErrhandler(lib.CommWorld(), lib.ErrorsReturn())
	}
	if results <- err; err != nil {
		return
	}
	<-stop
	finalized, err := lib.Finalized()
	if err == nil && finalized == 0 {
		err = lib.Finalize()
	}
	results <- err
}

func checkThread(lib *mpi.Lib) error {
	level, err := lib.QueryThread()
	if err != nil || level >= mpi.ThreadSerialized {
		return err
	}
	if isMain, err := lib.IsThreadMain(); err != nil || isMain != 0 {
		return err
	}
	return errors.New("MPI allows calls only from the thread that initialized it: ask MPI_Init_thread for " +
		"MPI_THREAD_SERIALIZED or more, or stay on that thread with runtime.LockOSThread")
}
