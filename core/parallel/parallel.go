// Package parallel spreads independent pieces of work over goroutines.
package parallel

import (
	"context"
	"sync"
	"sync/atomic"
)

// For calls work for each index in 0…n−1, in rising order of start, on at most
// the given number of workers, numbered from 0. It stops early when the context
// ends. A worker's panic is raised again in the caller, which can recover it.
func For(ctx context.Context, workers, n int, work func(worker, index int)) error {
	var next atomic.Int64
	var failure atomic.Pointer[any]
	loop := func(worker int) {
		for ctx.Err() == nil && failure.Load() == nil {
			index := int(next.Add(1)) - 1
			if index >= n {
				return
			}
			work(worker, index)
		}
	}
	if min(workers, n) <= 1 {
		loop(0)
		return ctx.Err()
	}
	var group sync.WaitGroup
	for worker := range min(workers, n) {
		group.Go(func() {
			defer func() {
				if cause := recover(); cause != nil {
					failure.Store(&cause)
				}
			}()
			loop(worker)
		})
	}
	group.Wait()
	if cause := failure.Load(); cause != nil {
		panic(*cause)
	}
	return ctx.Err()
}

// Local holds one value for each worker, made when that worker first asks.
type Local[T any] []func() T

// NewLocal returns the values of the given number of workers.
func NewLocal[T any](workers int, create func() T) Local[T] {
	local := make(Local[T], max(workers, 1))
	for worker := range local {
		local[worker] = sync.OnceValue(create)
	}
	return local
}
