package child

import (
	"context"
	"errors"
	"os"
	"slices"
	"sync/atomic"
	"testing"
	"time"
)

func TestMain(m *testing.M) {
	var cancelled atomic.Int32
	Serve("test", func(ctx context.Context, question string, answer func(int)) {
		switch question {
		case "count":
			answer(0)
			answer(1)
		case "crash":
			os.Exit(3)
		case "wait":
			answer(0)
			<-ctx.Done()
			cancelled.Add(1)
		case "await a cancel":
			for cancelled.Load() == 0 {
				time.Sleep(time.Millisecond)
			}
		}
	})
	m.Run()
}

func TestAChildIsCancelledAndIsReplacedAfterACrashOrAHang(t *testing.T) {
	lost := make(chan time.Duration, 2)
	p := &Process[string, int]{Role: "test", Lost: func(lived time.Duration) { lost <- lived }}
	defer p.Close()
	expect := func(ctx context.Context, question string, patience time.Duration, use func(int), want error) {
		t.Helper()
		if err := p.Call(ctx, question, patience, use); !errors.Is(err, want) {
			t.Fatalf("%s gives %v, want %v", question, err, want)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	expect(ctx, "wait", time.Minute, func(int) { cancel() }, context.Canceled)
	expect(t.Context(), "await a cancel", time.Minute, nil, nil)

	expect(t.Context(), "crash", time.Minute, nil, ErrCrashed)
	<-lost
	expect(t.Context(), "wait", time.Millisecond, func(int) {}, ErrHung)
	<-lost
	var answers []int
	if expect(t.Context(), "count", time.Minute, func(answer int) { answers = append(answers, answer) }, nil); !slices.Equal(answers, []int{0, 1}) {
		t.Error(answers)
	}
}
