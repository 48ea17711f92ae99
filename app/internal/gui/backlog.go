package gui

import (
	"sync"

	"fyne.io/fyne/v2"
)

// backlog is work for the window's thread. The toolkit may take a key ahead of work that was queued
// first, and the key would then act on what the user has already been told is gone. So each key clears it.
type backlog struct {
	mutex sync.Mutex
	work  []func()
}

func (b *backlog) add(work func()) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if b.work = append(b.work, work); len(b.work) == 1 {
		go fyne.Do(b.clear)
	}
}

// clear is called on the window's thread.
func (b *backlog) clear() {
	for {
		b.mutex.Lock()
		work := b.work
		b.work = nil
		b.mutex.Unlock()
		if work == nil {
			return
		}
		for _, one := range work {
			one()
		}
	}
}
