package speech

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/hajimehoshi/oto/v2"
)

// ErrNoDevice means that there is nothing to play sound on.
var ErrNoDevice = errors.New("there is no sound device")

const (
	// buffered is short, so that a stop is heard at once.
	buffered = 40 * time.Millisecond
	// lag is how long sound goes on after the player says that it has ended.
	lag       = 150 * time.Millisecond
	restAfter = 5 * time.Second
)

type device struct {
	*oto.Context
	// begun and ended count sounds.
	begun, ended *atomic.Int64
}

// openDevice runs once, as oto allows a process one context.
var openDevice = sync.OnceValues(func() (device, error) {
	quietenDriver()
	opened, ready, err := oto.NewContextWithOptions(&oto.NewContextOptions{
		SampleRate: SampleRate, ChannelCount: 1, Format: oto.FormatSignedInt16LE, BufferSize: buffered,
	})
	if err == nil {
		<-ready
		err = opened.Err() // the only sign that no device was found
	}
	if err != nil {
		return device{}, fmt.Errorf("%w: %w", ErrNoDevice, err)
	}
	return device{opened, new(atomic.Int64), new(atomic.Int64)}, nil
})

// wake returns the function that lets the device rest again, since playing silence keeps the processor
// and the sound card awake. Neither waits, as the device may have hung, and play finds any fault.
func (d device) wake() (rest func()) {
	d.begun.Add(1)
	go d.Resume() //nolint:errcheck // See above.
	return func() {
		ended := d.ended.Add(1)
		time.AfterFunc(restAfter, func() {
			if d.begun.Load() == ended && d.Suspend() == nil && d.begun.Load() != ended {
				_ = d.Resume()
			}
		})
	}
}

func (d device) play(ctx context.Context, sound Sound, volume float32) error {
	data := make([]byte, 0, 2*len(sound))
	for _, value := range sound {
		data = binary.LittleEndian.AppendUint16(data, uint16(sample16(volume*value)))
	}
	if ctx.Err() != nil || len(data) == 0 {
		return ctx.Err()
	}
	defer d.wake()()
	player := d.NewPlayer(bytes.NewReader(data))
	player.Play()
	// A device that is unplugged, or hangs, would otherwise be waited on for ever.
	deadline := time.Now().Add(2*sound.Duration() + 5*time.Second)
	for player.IsPlaying() {
		if err := d.Err(); err != nil || time.Now().After(deadline) {
			return errors.Join(ErrNoDevice, err, player.Close())
		}
		if err := sleep(ctx, 5*time.Millisecond); err != nil {
			player.Pause()
			return errors.Join(err, player.Close())
		}
	}
	return player.Close()
}

// drain waits for the last sound to come out, so that a program can exit without cutting it off.
func (device) drain(ctx context.Context) error { return sleep(ctx, lag) }

func sleep(ctx context.Context, duration time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(duration):
		return nil
	}
}
