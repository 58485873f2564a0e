package limits

import (
	"fmt"
	"os"

	"golang.org/x/sys/unix"
)

// fromProcess reads `ulimit -v`, less the address space that the runtime has already reserved.
func fromProcess() (uint64, error) {
	var limit unix.Rlimit
	if err := unix.Getrlimit(unix.RLIMIT_AS, &limit); err != nil {
		return 0, err
	}
	status, err := os.ReadFile("/proc/self/statm")
	if err != nil {
		return 0, err
	}
	var pages uint64
	if _, err := fmt.Sscan(string(status), &pages); err != nil {
		return 0, err
	}
	return limit.Cur - min(limit.Cur, pages*uint64(os.Getpagesize())), nil
}
