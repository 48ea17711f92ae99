package models

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"time"
)

const (
	partialSuffix = ".partial"
	// fruitlessTries is how many tries in a row may bring nothing new.
	fruitlessTries = 3
	retryPause     = 300 * time.Millisecond
	// longestPause is as long as a listener should hear nothing. If the server asks for more, they are told so.
	longestPause = 15 * time.Second
)

var (
	errRefused    = errors.New("the server refused")
	errWrongHash  = errors.New("what arrived is not the expected file, and was deleted")
	errStalled    = errors.New("the server stopped answering")
	errPastTheEnd = errors.New("the server's file is shorter than the part already here")
)

// download puts a file at path only once its hash is right.
func (h hub) download(ctx context.Context, folder string, file File, path string, progress func(received int64)) error {
	partial := path + partialSuffix
	var furthest int64
	for fruitless := 1; ; fruitless++ {
		resumed, err := h.complete(ctx, h.address+"/"+folder+"/"+file.Name, partial, file.Size, func(received int64) {
			if progress(received); received > furthest {
				furthest, fruitless = received, 0
			}
		})
		if err == nil || errors.Is(err, errPastTheEnd) {
			var intact bool
			if intact, err = file.isAt(partial); intact {
				return os.Rename(partial, path)
			} else if err != nil {
				return err
			}
			// If the fault may be in the old part, a fresh start can mend it.
			if err = errors.Join(errWrongHash, os.Remove(partial)); !resumed {
				return err
			}
		}
		pause := time.Duration(fruitless) * retryPause
		if busy, is := errors.AsType[*busyError](err); is {
			pause = max(pause, busy.wait)
		}
		if _, onDisk := errors.AsType[*fs.PathError](err); onDisk || errors.Is(err, errRefused) || fruitless >= fruitlessTries || pause > longestPause {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(pause):
		}
	}
}

// complete makes one request for what a partial file lacks.
func (h hub) complete(ctx context.Context, address, partial string, size int64, progress func(int64)) (resumed bool, err error) {
	file, err := os.OpenFile(partial, os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		return false, err
	}
	defer func() { err = errors.Join(err, file.Sync(), file.Close()) }()
	held, err := file.Seek(0, io.SeekEnd)
	if err != nil || held >= size {
		return true, err
	}

	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	stall := time.AfterFunc(h.patience, func() { cancel(errStalled) })
	defer stall.Stop()
	response, err := get(ctx, address, held)
	if err != nil {
		return held > 0, cmp.Or(context.Cause(ctx), err)
	}
	defer func() { _ = response.Body.Close() }() // Nothing is lost with a body that was only read.
	if response.StatusCode == http.StatusOK {    // the server ignored the range
		held = 0
	}

	received := held
	arrived := writerFunc(func(data []byte) {
		stall.Reset(h.patience)
		received += int64(len(data))
		progress(received)
	})
	_, err = io.CopyN(io.MultiWriter(io.NewOffsetWriter(file, held), arrived), response.Body, size-held)
	switch {
	case errors.Is(err, io.EOF) && response.ContentLength >= 0:
		return held > 0, nil // a whole reply that is too short, such as a sign-in page: the hash refuses it
	case err != nil:
		return held > 0, cmp.Or(context.Cause(ctx), fmt.Errorf("the transfer broke off: %w", err))
	}
	return held > 0, nil
}

type writerFunc func([]byte)

func (f writerFunc) Write(data []byte) (int, error) {
	f(data)
	return len(data), nil
}
