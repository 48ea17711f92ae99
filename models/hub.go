package models

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"regexp"
	"strings"
	"time"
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
	case response.StatusCode == http.StatusRequestedRangeNotSatisfiable:
		err = errPastTheEnd
	case response.StatusCode >= http.StatusInternalServerError, response.StatusCode == http.StatusTooManyRequests, response.StatusCode == http.StatusRequestTimeout:
		err = &busyError{response.Status, waitIn(response)}
	default:
		err = fmt.Errorf("%w, with %s", errRefused, response.Status)
	}
	return nil, errors.Join(err, response.Body.Close())
}

// busyError is an answer that a later try may better.
type busyError struct {
	status string
	wait   time.Duration
}

func (e *busyError) Error() string {
	if e.wait == 0 {
		return "the server answered " + e.status
	}
	return fmt.Sprintf("the server is busy, and asks for a wait of %.0f seconds", e.wait.Seconds())
}

// limitEnds finds the seconds in the hub's own header, such as `"resolvers";r=0;t=55`.
var limitEnds = regexp.MustCompile(`;\s*t\s*=\s*(\d+)`)

func waitIn(response *http.Response) time.Duration {
	seconds := response.Header.Get("Retry-After")
	if found := limitEnds.FindStringSubmatch(response.Header.Get("RateLimit")); found != nil && response.StatusCode == http.StatusTooManyRequests {
		seconds = found[1]
	}
	wait, _ := time.ParseDuration(seconds + "s") // A date, or nothing, leaves the usual pause.
	return max(0, wait)
}
