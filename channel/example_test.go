package channel_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"time"

	"github.com/symgen/symgen/channel"
	"github.com/symgen/symgen/generated/gpu"
	"github.com/symgen/symgen/generated/nccl"
)

// This opens a communicator of all ranks that the launcher started, each on its own GPU.
func ExampleOpen() {
	g, gpuErr := gpu.Default()
	nc, ncclErr := nccl.Default()
	local, _, localErr := channel.Local()
	provider, providerErr := channel.Default()
	if err := errors.Join(gpuErr, ncclErr, localErr, providerErr); err != nil {
		log.Fatal(err)
	}
	device, err := g.OnDevice(local)
	if err != nil {
		log.Fatal(err)
	}
	nc = nc.With(device)

	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	comm, err := channel.Open(ctx, nc, provider)
	cancel()
	if err := errors.Join(err, provider.Close()); err != nil {
		log.Fatal(err)
	}
	fmt.Println(nc.CommUserRank(comm))
	fmt.Println(nc.CommDestroy(comm))
}

func ExampleSingle() {
	fmt.Println(channel.Single().RankAndCount(context.Background()))
	// Output: 0 1 <nil>
}
