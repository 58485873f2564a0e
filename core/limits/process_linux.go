package limits

import (
	"fmt"
	"math"
	"os"

	"golang.org/x/sys/unix"
)

// fromProcess reads `ulimit -v` and `ulimit -d`, less what the runtime has already taken of each.
func fromProcess() (uint64, error) {
	status, err := os.ReadFile("/proc/self/statm")
	if err != nil {
		return 0, err
	}
	var space, heap, other uint64 // in pages
	if _, err := fmt.Sscan(string(status), &space, &other, &other, &other, &other, &heap); err != nil {
		return 0, err
	}
	least := uint64(math.MaxUint64)
	for resource, pages := range map[int]uint64{unix.RLIMIT_AS: space, unix.RLIMIT_DATA: heap} {
		var limit unix.Rlimit
		if err := unix.Getrlimit(resource, &limit); err != nil {
			return 0, err
		}
		least = min(least, limit.Cur-min(limit.Cur, pages*uint64(os.Getpagesize())))
	}
	return least, nil
}
