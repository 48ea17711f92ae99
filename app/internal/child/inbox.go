package child

import "sync"

// inbox holds a call's answers without limit, so that a caller that is slow to take them holds up no other.
type inbox[A any] struct {
	filled chan struct{}

	mutex   sync.Mutex
	answers []response[A]
}

func (i *inbox[A]) put(answer response[A]) {
	i.mutex.Lock()
	defer i.mutex.Unlock()
	i.answers = append(i.answers, answer)
	select {
	case i.filled <- struct{}{}:
	default:
	}
}

func (i *inbox[A]) take() (answers []response[A]) {
	i.mutex.Lock()
	defer i.mutex.Unlock()
	answers, i.answers = i.answers, nil
	return answers
}
