//go:build !linux && !windows

// Package priority lets other work go before this process's.
package priority

import "errors"

// Lower is not built for this platform.
func Lower() error { return errors.ErrUnsupported }
