//go:build !linux

package limits

import "errors"

func fromProcess() (uint64, error) { return 0, errors.ErrUnsupported }
