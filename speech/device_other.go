//go:build !linux

package speech

// quietenDriver has nothing to do, since only ALSA prints to the terminal.
func quietenDriver() {}
