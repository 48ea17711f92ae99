package models

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"math"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

var content = strings.Repeat("0123456789", 1000)

func listing() Listing {
	return Listing{Name: "model", Role: Captioner, Folder: "repo", Files: []File{{"weights", int64(len(content)), fmt.Sprintf("%x", sha256.Sum256([]byte(content)))}}}
}

func honest(w http.ResponseWriter, r *http.Request) {
	http.ServeContent(w, r, "", time.Time{}, strings.NewReader(content))
}

// half sends the start of the file, and then hangs up, or waits until the client does.
func half(start string, hang bool) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Length", fmt.Sprint(len(content)))
		_, _ = io.WriteString(w, start)
		if _ = http.NewResponseController(w).Flush(); hang {
			<-r.Context().Done()
		}
		panic(http.ErrAbortHandler)
	}
}

func whole(text string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Length", fmt.Sprint(len(text)))
		_, _ = io.WriteString(w, text)
	}
}

func status(code int) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(code) }
}

// serve gives each request to the next handler, and the rest to the last. It returns the ranges asked for so far.
func serve(t *testing.T, handlers ...http.HandlerFunc) func() []string {
	t.Helper()
	var mutex sync.Mutex
	var ranges []string
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mutex.Lock()
		handler := handlers[min(len(ranges), len(handlers)-1)]
		ranges = append(ranges, r.Header.Get("Range"))
		mutex.Unlock()
		handler(w, r)
	}))
	t.Cleanup(server.Close)
	t.Setenv("HF_ENDPOINT", server.URL)
	return func() []string {
		mutex.Lock()
		defer mutex.Unlock()
		return slices.Clone(ranges)
	}
}

func TestADownloadOutlastsABadServer(t *testing.T) {
	t.Setenv("HF_HUB_DOWNLOAD_TIMEOUT", "1")
	const rest = "bytes=4000-"
	for name, test := range map[string]struct {
		handlers []http.HandlerFunc
		ranges   []string
	}{
		"cut off":       {[]http.HandlerFunc{half(content[:4000], false), honest}, []string{"", rest}},
		"stalled":       {[]http.HandlerFunc{half(content[:4000], true), honest}, []string{"", rest}},
		"range ignored": {[]http.HandlerFunc{half(content[:4000], false), whole(content)}, []string{"", rest}},
		"wrong start":   {[]http.HandlerFunc{half(content[1:4001], false), honest}, []string{"", rest, ""}},
		"busy":          {[]http.HandlerFunc{status(http.StatusServiceUnavailable), honest}, []string{"", ""}},
		"timed out":     {[]http.HandlerFunc{status(http.StatusRequestTimeout), honest}, []string{"", ""}},
		"past the end":  {[]http.HandlerFunc{half(content[:4000], false), status(http.StatusRequestedRangeNotSatisfiable), honest}, []string{"", rest, ""}},
	} {
		t.Run(name, func(t *testing.T) {
			store, ranges := newStore(t), serve(t, test.handlers...)
			var last Progress
			store.Report = func(progress Progress) { last = progress }
			must(t, store.Pull(t.Context(), listing()))
			if _, text := weights(t, store, "model"); text != content || !slices.Equal(ranges(), test.ranges) || last.Done != int64(len(content)) {
				t.Errorf("asked for %q, and last reported %+v", ranges(), last)
			}
		})
	}
}

func TestALongWaitThatTheServerAsksForIsSaid(t *testing.T) {
	for header, value := range map[string]string{"Retry-After": "120", "RateLimit": `"resolvers";r=0;t=120`} {
		ranges := serve(t, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set(header, value)
			w.WriteHeader(http.StatusTooManyRequests)
		})
		if err := newStore(t).Pull(t.Context(), listing()); err == nil || !strings.Contains(err.Error(), "a wait of 120 seconds") || len(ranges()) != 1 {
			t.Errorf("%s: %v, after %d requests", header, err, len(ranges()))
		}
	}
}

func TestAWrongFileIsNeverInstalled(t *testing.T) {
	for name, test := range map[string]struct {
		handler http.HandlerFunc
		want    error
	}{
		"other bytes":  {whole(content[1:] + "x"), errWrongHash},
		"sign-in page": {whole("<html>"), errWrongHash},
		"refused":      {status(http.StatusForbidden), errRefused},
	} {
		t.Run(name, func(t *testing.T) {
			store := newStore(t)
			serve(t, test.handler, honest)
			wantError(t, store.Pull(t.Context(), listing()), test.want)
			_, err := store.Find("model")
			wantError(t, err, ErrNotInstalled)
			must(t, store.Pull(t.Context(), listing()))
		})
	}
}

func TestACancelledDownloadGoesOnInTheNextRun(t *testing.T) {
	store, ranges := newStore(t), serve(t, half(content[:4000], true), honest)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	store.Report = func(progress Progress) {
		if progress.Done == 4000 {
			cancel()
		}
	}
	wantError(t, store.Pull(ctx, listing()), context.Canceled)
	_, err := store.Find("model")
	wantError(t, err, ErrNotInstalled)
	if must(t, NewStore(store.Folders()).Pull(t.Context(), listing())); ranges()[1] != "bytes=4000-" {
		t.Errorf("asked for %q", ranges())
	}
}

func TestOnlyWhatIsMissingOrDamagedIsFetched(t *testing.T) {
	store, ranges := newStore(t), serve(t, honest)
	faults := make([]error, 4)
	var processes sync.WaitGroup
	for i := range faults {
		processes.Go(func() { faults[i] = NewStore(store.Folders()).Pull(t.Context(), listing()) })
	}
	processes.Wait()
	if must(t, faults...); len(ranges()) != 1 {
		t.Errorf("%d requests for one file", len(ranges()))
	}

	path, _ := weights(t, store, "model")
	installed, err := store.Find("model")
	must(t, err, os.WriteFile(path, []byte("x"+content[1:]), 0o600))
	wantError(t, installed.Verify(), ErrDamaged)
	must(t, store.Pull(t.Context(), listing()), installed.Verify())
}

func TestADownloadThatCannotFitIsNotStarted(t *testing.T) {
	huge, ranges := listing(), serve(t, honest)
	huge.Files[0].Size = math.MaxInt64
	if err := newStore(t).Pull(t.Context(), huge); !errors.As(err, new(*SpaceError)) || len(ranges()) > 0 {
		t.Errorf("%v, after %d requests", err, len(ranges()))
	}
}
