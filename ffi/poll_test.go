package ffi_test

import (
	"runtime"
	"sync"
	"testing"

	"github.com/symgen/symgen/ffi"
)

// busy is a status that is no failure.
type busy struct{}

func (busy) Error() string { return "busy" }
func (busy) Code() int64   { return 1 }
func (busy) Failed() bool  { return false }

// after returns a query that is busy so many times, and then runs last.
func after(times int, last func()) func() error {
	return func() error {
		if times--; times >= 0 {
			return busy{}
		}
		last()
		return nil
	}
}

func TestSlowOrPanickingQueryHarmsOnlyItsOwnWaiter(t *testing.T) {
	var stuck, others sync.WaitGroup
	inQuery, release := make(chan struct{}), make(chan struct{})
	for range runtime.GOMAXPROCS(0) { // more than may hold a thread
		stuck.Go(func() { _ = ffi.Poll(t.Context(), after(3, func() { inQuery <- struct{}{}; <-release })) })
		<-inQuery
	}
	for range 100 {
		others.Go(func() {
			defer func() {
				if value := recover(); value != "boom" {
					t.Errorf("the waiter recovered %v", value)
				}
			}()
			_ = ffi.Poll(t.Context(), after(3, func() { panic("boom") }))
		})
		others.Go(func() {
			if err := ffi.Poll(t.Context(), after(6, func() {})); err != nil {
				t.Error(err)
			}
		})
	}
	others.Wait()
	close(release)
	stuck.Wait()
}
