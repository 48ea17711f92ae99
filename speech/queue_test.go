package speech

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

// listener takes a second over each text, and notes what it heard.
type listener struct{ heard []string }

func (l *listener) Speak(ctx context.Context, text string) error {
	if text == "broken" {
		return errors.New(text)
	}
	err := sleep(ctx, time.Second)
	if err != nil {
		text += " cut"
	}
	l.heard = append(l.heard, text)
	return err
}

func TestTheQueue(t *testing.T) {
	for name, test := range map[string]struct {
		then func(*Queue)
		want string
	}{
		"says things in turn":      {func(q *Queue) { q.Append("c") }, "a, b, c"},
		"lets the newest win":      {func(q *Queue) { q.Say("c") }, "a cut, c"},
		"stops":                    {(*Queue).Stop, "a cut"},
		"drops an aside when busy": {func(q *Queue) { q.Aside("c") }, "a, b"},
		"goes on after a fault":    {func(q *Queue) { q.Append("broken"); q.Append("c") }, "a, b, reported broken, c"},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				var output listener
				queue := NewQueue(&output, func(err error) { output.heard = append(output.heard, "reported "+err.Error()) })
				queue.Aside("a")
				queue.Append("b")
				synctest.Wait()
				test.then(queue)
				if err := queue.Wait(t.Context()); err != nil || !slices.Equal(output.heard, strings.Split(test.want, ", ")) {
					t.Errorf("heard %q, %v", output.heard, err)
				}
			})
		})
	}
}
