//go:build cgo && linux

package main

import (
	"context"
	"crypto/sha256"
	_ "embed"
	"fmt"
	"runtime"
	"runtime/pprof"
	"sync"
	"time"

	"github.com/symgen/symgen/channel"
	"github.com/symgen/symgen/ffi"
	"github.com/symgen/symgen/generated/cuda"
	"github.com/symgen/symgen/generated/cudart"
	"github.com/symgen/symgen/generated/gpu"
	"github.com/symgen/symgen/generated/nccl"
)

//go:embed spin.ptx
var spinPTX []byte

// wait is one way to wait for a stream.
type wait struct {
	name  string
	until func(context.Context, cuda.Stream) error
}

// waitBench launches kernels of a known length, from goroutines that are locked to no thread.
type waitBench struct {
	cu      *cuda.Lib
	spin    cuda.Function
	streams [8]cuda.Stream
}

func benchWaits() {
	d := openDevice()
	b := newWaitBench(d)
	waits := []wait{
		{"StreamSynchronize", func(_ context.Context, s cuda.Stream) error { return b.cu.StreamSynchronize(s) }},
		{"StreamSynchronizeContext", b.cu.StreamSynchronizeContext},
	}
	for _, length := range []time.Duration{20, 100, 300, 2500, 20_000} {
		b.compare(length*time.Microsecond, 1, waits...)
	}

	rt, g := must(cudart.Load()), must(gpu.Load())
	nc := loadNCCL("alone").With(d.Current(d.ctx))
	comm := must(channel.Open(context.Background(), nc, channel.Single()))
	waits = append(waits,
		wait{"cudart's", rt.With(rt.Current(0)).StreamSynchronizeContext},
		wait{"gpu's", g.With(must(g.OnDevice(0))).StreamSynchronizeContext},
		b.collectiveWait(nc, comm),
		wait{"inside Do", func(ctx context.Context, s cuda.Stream) error {
			return d.Do(d.ctx, func() error { return d.StreamSynchronizeContext(ctx, s) })
		}})
	b.compare(1200*time.Microsecond, 1, waits...)
	b.compare(800*time.Microsecond, len(b.streams), waits...)
	b.compare(20*time.Microsecond, len(b.streams), waits[:2]...)
	check(nc.CommDestroy(comm))
	b.crowd(1000)
	b.besideWork(waits[:2]...)
}

func newWaitBench(d device) *waitBench {
	b := &waitBench{cu: d.With(d.Current(d.ctx)), spin: must(d.ModuleGetFunction(must(d.ModuleLoadData(spinPTX)), "spin"))}
	for i := range b.streams {
		b.streams[i] = must(d.StreamCreate(cuda.StreamNonBlocking))
	}
	return b
}

func (b *waitBench) collectiveWait(nc *nccl.Lib, comm nccl.Comm) wait {
	return wait{"channel.Wait", func(ctx context.Context, s cuda.Stream) error {
		return channel.Wait(ctx, nc, comm, func() error { return b.cu.StreamQuery(s) })
	}}
}

func (b *waitBench) launch(length time.Duration, s cuda.Stream, args *ffi.Args) {
	check(b.cu.LaunchKernel(b.spin, 1, 1, 1, 1, 1, 1, 0, s, args.Reset().Int64(length.Nanoseconds())))
}

// compare times a launch and a wait, by each of some waiters on a stream of its own.
func (b *waitBench) compare(length time.Duration, waiters int, waits ...wait) {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	var routes []route
	for _, w := range waits {
		routes = append(routes, route{w.name, func(n int) {
			var running sync.WaitGroup
			for _, s := range b.streams[:waiters] {
				running.Go(func() {
					var args ffi.Args
					for i := range n {
						// The lengths spread over a tenth, so that no wait is in step with them by luck.
						b.launch(length+length*time.Duration(2*i+1-n)/time.Duration(20*n), s, &args)
						check(w.until(ctx, s))
					}
				})
			}
			running.Wait()
		}})
	}
	title := fmt.Sprintf("A launch and a wait, for a kernel of %v, by %d at once", length, waiters)
	comparison{title: title, rounds: 11, n: max(2, int(20*time.Millisecond/length)), quiet: true, cores: true}.print(routes...)
}

// crowd has many goroutines wait for one long kernel.
func (b *waitBench) crowd(waiters int) {
	const length = 500 * time.Millisecond
	threads := pprof.Lookup("threadcreate")
	before, start, used := threads.Count(), time.Now(), processTime()
	b.launch(length, b.streams[0], new(ffi.Args))
	var running sync.WaitGroup
	for range waiters {
		running.Go(func() { check(b.cu.StreamSynchronizeContext(context.Background(), b.streams[0])) })
	}
	running.Wait()
	took := time.Since(start)
	fmt.Printf("\n%d waiters for one kernel of %v: %.3fx, %.2f cores, %d more threads\n",
		waiters, length, took.Seconds()/length.Seconds(), (processTime()-used).Seconds()/took.Seconds(), threads.Count()-before)
}

// besideWork times work that fills every core, while eight goroutines launch and wait.
func (b *waitBench) besideWork(waits ...wait) {
	data := make([]byte, 64<<10)
	work := func(n int) {
		var working sync.WaitGroup
		for range runtime.GOMAXPROCS(0) {
			working.Go(func() {
				for range n {
					sha256.Sum256(data)
					runtime.Gosched()
				}
			})
		}
		working.Wait()
	}
	routes := []route{{"with no waiters", work}}
	for _, w := range waits {
		routes = append(routes, route{w.name, func(n int) {
			ctx, stop := context.WithCancel(context.Background())
			var waiting sync.WaitGroup
			for _, s := range b.streams {
				waiting.Go(func() {
					for args := new(ffi.Args); ctx.Err() == nil; {
						b.launch(800*time.Microsecond, s, args)
						check(w.until(context.Background(), s))
					}
				})
			}
			work(n)
			stop()
			waiting.Wait()
		}})
	}
	comparison{title: "Hashing on every core, beside 8 waiters", rounds: 11, n: 1000, quiet: true}.print(routes...)
}
