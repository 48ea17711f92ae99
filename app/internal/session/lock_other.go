//go:build !linux && !windows

// Package session knows whether the user's session is locked.
package session

import "context"

// Locked cannot tell on this system.
func Locked(context.Context) bool { return false }

// Watch cannot tell on this system, and returns at once.
func Watch(context.Context, func(locked bool)) {}
