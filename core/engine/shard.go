package engine

import (
	"context"
	"maps"
	"slices"

	"edgewise/core/limits"
)

// Shard is one of some equal shares of a job's replicates, numbered from 1. Which it has depends on their numbers alone, not on what is done.
type Shard struct{ Number, Count int }

var everything = Shard{1, 1}

// shardOf deals the replicates in turn, going on from one part to the next. A sweep's cells keep each resample together.
func (j *Job) shardOf(part, index, count int) int {
	for earlier := 0; earlier < part && j.Spec.Task != Sweep; earlier++ {
		index += j.parts[earlier].count
	}
	return index%count + 1
}

// missing lists a part's replicates that a shard still has to do.
func (j *Job) missing(ensembles Ensembles, part int, shard Shard) []int {
	return slices.DeleteFunc(ensembles[part].Missing(j.parts[part].count, j.parts[part].heldout), func(index int) bool {
		return j.shardOf(part, index, shard.Count) != shard.Number
	})
}

// ShardsLeft lists those of so many shards that have work left.
func (j *Job) ShardsLeft(ensembles Ensembles, count int) []int {
	left := map[int]bool{}
	for part := range j.parts {
		for _, index := range j.missing(ensembles, part, everything) {
			left[j.shardOf(part, index, count)] = true
		}
	}
	return slices.Sorted(maps.Keys(left))
}

// Fill learns a shard's missing replicates, on no more workers than fit in memory.
func (j *Job) Fill(ctx context.Context, workers int, ensembles Ensembles, shard Shard) error {
	if workers = j.affordable(workers); j.Spec.Task == Sweep {
		return j.fillCells(ctx, workers, ensembles, shard)
	}
	for i, p := range j.parts {
		if missing := j.missing(ensembles, i, shard); len(missing) > 0 {
			if err := ensembles[i].Fill(ctx, missing, workers, p.learner()); err != nil {
				return err
			}
		}
	}
	return nil
}

func (j *Job) affordable(workers int) int {
	for workers > 1 && limits.Check(j.Memory(workers), "", "") != nil {
		workers--
	}
	return workers
}
