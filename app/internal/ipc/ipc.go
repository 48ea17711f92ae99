// Package ipc keeps one copy of the desktop program running for each user and store, and carries messages to it.
package ipc

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"descry/app/internal/action"
	"descry/models"
)

// What can keep a message from being heard, or a copy from listening.
var (
	ErrNotRunning = errors.New("the desktop program is not running; start descry-desktop")
	ErrRunning    = errors.New("the desktop program is already running")
	ErrNoAnswer   = errors.New("the desktop program is not answering")
)

// Message has one of its fields set.
type Message struct {
	Action action.Action `json:"action,omitempty"`
	// Start is a second start of the program.
	Start *Start `json:"start,omitempty"`
	// Reload says that the settings have been changed. Last asks for the last result, and KeyTrouble for what is wrong with the keys.
	Reload     bool `json:"reload,omitempty"`
	KeyTrouble bool `json:"key_trouble,omitempty"`
	Last       bool `json:"last,omitempty"`
}

// Start is how the program was started.
type Start struct {
	// Paths are absolute. They are bytes, since a file's name need not be valid text.
	Paths       [][]byte `json:"paths,omitempty"`
	MayDownload bool     `json:"may_download,omitempty"`
	Background  bool     `json:"background,omitempty"`
}

type reply struct {
	Text  string `json:"text,omitempty"`
	Error string `json:"error,omitempty"`
}

const (
	deadline  = 5 * time.Second
	mostBytes = 16 << 20
)

// socketPath is short whatever the store's is, since a socket's may have only about 100 bytes.
func socketPath(folders models.Folders) (string, error) {
	dir, err := privateFolder()
	config, absErr := filepath.Abs(folders.Config)
	return filepath.Join(dir, fmt.Sprintf("%.8x", sha256.Sum256([]byte(config)))), errors.Join(err, absErr)
}

// Server is the running copy's socket.
type Server struct {
	listener net.Listener
	lock     *flock.Flock
}

// Listen claims the socket, or returns ErrRunning. Messages wait until Serve.
func Listen(folders models.Folders) (*Server, error) {
	path, err := socketPath(folders)
	if err != nil {
		return nil, err
	}
	s := &Server{lock: flock.New(path + ".lock")}
	if held, err := s.lock.TryLock(); err != nil {
		return nil, err
	} else if !held {
		return nil, ErrRunning
	}
	if s.listener, err = listen(path); err != nil {
		return nil, errors.Join(err, s.lock.Unlock())
	}
	return s, nil
}

// Serve returns once the server is closed. It calls handle on other goroutines.
func (s *Server) Serve(handle func(Message) (text string, err error)) {
	for {
		connection, err := s.listener.Accept()
		if errors.Is(err, net.ErrClosed) {
			return
		} else if err != nil {
			time.Sleep(100 * time.Millisecond) // as when there are too many open files
			continue
		}
		go func() {
			// The sender reports a missing reply.
			_ = errors.Join(connection.SetDeadline(time.Now().Add(deadline)), respond(connection, connection, handle), connection.Close())
		}()
	}
}

func respond(in io.Reader, out io.Writer, handle func(Message) (string, error)) error {
	var message Message
	var answer reply
	err := json.NewDecoder(io.LimitReader(in, mostBytes)).Decode(&message)
	if err == nil {
		answer.Text, err = handle(message)
	}
	if err != nil {
		answer.Error = err.Error()
	}
	return json.NewEncoder(out).Encode(answer)
}

// Close lets another copy run.
func (s *Server) Close() error { return errors.Join(s.listener.Close(), s.lock.Unlock()) }

// Send returns the running copy's reply, which it gives as soon as it has taken the message.
func Send(ctx context.Context, folders models.Folders, message Message) (text string, err error) {
	path, err := socketPath(folders)
	if err != nil {
		return "", err
	}
	ctx, cancel := context.WithTimeout(ctx, deadline)
	defer cancel()
	connection, err := dial(ctx, path)
	if err != nil {
		return "", err
	}
	var answer reply
	err = errors.Join(connection.SetDeadline(time.Now().Add(deadline)), json.NewEncoder(connection).Encode(message),
		json.NewDecoder(io.LimitReader(connection, mostBytes)).Decode(&answer), connection.Close())
	if err != nil {
		return "", ErrNoAnswer
	} else if answer.Error != "" {
		return "", errors.New(answer.Error)
	}
	return answer.Text, nil
}
