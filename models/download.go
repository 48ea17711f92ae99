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
	"strings"
	"time"
)

const (
	partialSuffix = ".partial"
	// fruitlessTries is how many tries in a row may bring nothing new.
	fruitlessTries = 3
	retryPause     = 300 * time.Millisecond
)

var (
	errRefused   = errors.New("the server refused")
	errWrongHash = errors.New("what arrived is not the expected file, and was deleted")
	errStalled   = errors.New("the server stopped answering")
)

type hub struct {
	address  string
	patience time.Duration
}

func hubFromEnvironment() hub {
	patience, err := time.ParseDuration(os.Getenv("HF_HUB_DOWNLOAD_TIMEOUT") + "s")
	if err != nil || patience <= 0 {
		patience = 5 * time.Minute // a mirror's first byte can take minutes
	}
	return hub{strings.TrimRight(cmp.Or(os.Getenv("HF_ENDPOINT"), "https://huggingface.co"), "/"), patience}
}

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
		if err == nil {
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
		if _, onDisk := errors.AsType[*fs.PathError](err); onDisk || errors.Is(err, errRefused) || fruitless >= fruitlessTries {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(time.Duration(fruitless) * retryPause):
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
		return false, cmp.Or(context.Cause(ctx), err)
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

func get(ctx context.Context, address string, from int64) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, err
	}
	if from > 0 {
		request.Header.Set("Range", fmt.Sprintf("bytes=%d-", from))
	}
	response, err := http.DefaultClient.Do(request)
	switch {
	case err != nil:
		return nil, fmt.Errorf("%s could not be reached: %w", request.URL.Host, errors.Unwrap(err))
	case response.StatusCode == http.StatusOK, response.StatusCode == http.StatusPartialContent:
		return response, nil
	case response.StatusCode >= http.StatusInternalServerError, response.StatusCode == http.StatusTooManyRequests:
		err = fmt.Errorf("the server answered %s", response.Status)
	default:
		err = fmt.Errorf("%w, with %s", errRefused, response.Status)
	}
	return nil, errors.Join(err, response.Body.Close())
}

type writerFunc func([]byte)

func (f writerFunc) Write(data []byte) (int, error) {
	f(data)
	return len(data), nil
}
