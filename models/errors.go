package models

import (
	"errors"
	"fmt"
)

// What can be wrong with a model. Each comes inside an *Error.
var (
	ErrNotInstalled = errors.New("is not installed")
	ErrDamaged      = errors.New("is damaged")
	ErrNewerFormat  = errors.New("was stored by a newer version of Descry")
	ErrExists       = errors.New("is already installed")
)

// Error says which model a fault is in.
type Error struct {
	Model string
	Err   error
}

func (e *Error) Error() string { return fmt.Sprintf("the model %s %v", e.Model, e.Err) }

func (e *Error) Unwrap() error { return e.Err }

// SpaceError means that a disk is too full to start on.
type SpaceError struct {
	Dir          string
	Needed, Free int64
}

func (e *SpaceError) Error() string {
	return fmt.Sprintf("%s needs %d free bytes, and has %d", e.Dir, e.Needed, e.Free)
}
