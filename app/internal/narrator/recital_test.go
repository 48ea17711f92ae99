package narrator

import (
	"context"
	"testing"
)

// slowVoice says what it is given, and goes on until it is let finish or is cut off.
type slowVoice struct {
	said   chan string
	finish chan struct{}
}

func (v slowVoice) Speak(ctx context.Context, text string) error {
	v.said <- text
	select {
	case <-v.finish:
	case <-ctx.Done():
	}
	return ctx.Err()
}

func TestLongTextCanBePausedResumedAndSkipped(t *testing.T) {
	voice := slowVoice{make(chan string), make(chan struct{})}
	r := newRecital(voice, func(err error) { t.Error(err) })
	hear := func(want string) {
		t.Helper()
		if got := <-voice.said; got != want {
			t.Fatalf("heard %q, want %q", got, want)
		}
	}
	r.add("one", true)
	hear("one") // before the rest has been read
	r.add("two", false)
	voice.finish <- struct{}{}
	hear("two")

	if !r.togglePause() {
		t.Fatal("it did not pause")
	}
	r.add("three", false)
	if err := r.queue.Wait(t.Context()); err != nil || r.togglePause() {
		t.Fatal("it did not resume", err)
	}
	hear("two")
	r.skip(1)
	hear("three")
	if r.skip(1) {
		t.Error("it skipped past the end")
	}
	r.skip(-1)
	hear("two")

	r.interject("Rate 2.")
	hear("Rate 2.")
	voice.finish <- struct{}{}
	hear("two")
	r.interrupt()
}
