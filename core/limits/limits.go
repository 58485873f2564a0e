// Package limits refuses, before anything is allocated, work that cannot fit in memory.
package limits

import (
	"fmt"
	"math"
	"runtime/debug"
	"sync"

	"github.com/KimMachineGun/automemlimit/memlimit"
	"github.com/dustin/go-humanize"
)

// Memory is the least of the machine's memory, the control group's limit
// (containers, Slurm), the process's own limits and GOMEMLIMIT, in bytes.
var Memory = sync.OnceValue(func() float64 {
	least := float64(debug.SetMemoryLimit(-1))
	for _, provider := range []memlimit.Provider{memlimit.FromSystem, memlimit.FromCgroup, fromProcess} {
		if limit, err := provider(); err == nil {
			least = math.Min(least, float64(limit))
		}
	}
	return least
})

// usable leaves room for the collector and for what no estimate counts.
const usable = 0.6

// Check returns an error if a job needs more bytes than can be had. Sizes are
// floating point so that their products cannot overflow.
func Check(bytes float64, job, remedy string) error {
	if bytes <= usable*Memory() {
		return nil
	}
	size := func(bytes float64) string { return humanize.SIWithDigits(bytes, 1, "B") }
	return fmt.Errorf("%s needs about %s of memory, and %s of the %s here can be used; %s",
		job, size(bytes), size(usable*Memory()), size(Memory()), remedy)
}
