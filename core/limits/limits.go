// Package limits refuses, before anything is allocated, work that cannot fit in memory.
package limits

import (
	"fmt"
	"math"
	"os"
	"runtime"
	"runtime/debug"
	"strconv"
	"sync"

	"github.com/KimMachineGun/automemlimit/memlimit"
	"github.com/dustin/go-humanize"
)

// Memory is the least of the machine's memory, the control group's limit
// (containers), Slurm's allocation, the process's own limits and GOMEMLIMIT, in bytes.
var Memory = sync.OnceValue(func() float64 {
	least := float64(debug.SetMemoryLimit(-1))
	for _, provider := range []memlimit.Provider{memlimit.FromSystem, memlimit.FromCgroup, fromProcess, fromSlurm} {
		if limit, err := provider(); err == nil {
			least = math.Min(least, float64(limit))
		}
	}
	return least
})

// Cores is those that Go may use, or that Slurm has allocated if they are fewer.
func Cores() int {
	if allocated, err := strconv.Atoi(os.Getenv("SLURM_CPUS_PER_TASK")); err == nil && allocated > 0 {
		return min(allocated, runtime.GOMAXPROCS(0))
	}
	return runtime.GOMAXPROCS(0)
}

// fromSlurm serves the sites that do not enforce an allocation by control groups.
func fromSlurm() (uint64, error) {
	for name, times := range map[string]int{"SLURM_MEM_PER_NODE": 1, "SLURM_MEM_PER_CPU": Cores()} {
		if megabytes, _ := strconv.ParseUint(os.Getenv(name), 10, 32); megabytes > 0 {
			return megabytes << 20 * uint64(times), nil
		}
	}
	return 0, memlimit.ErrNoLimit
}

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
