package ipc

import (
	"context"
	"errors"
	"net"
	"os"
	"path/filepath"

	"github.com/Microsoft/go-winio"
	"golang.org/x/sys/windows"
)

func privateFolder() (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	dir := filepath.Join(cache, "descry", "running")
	return dir, os.MkdirAll(dir, 0o700)
}

// pipeFor has the user's identity in its name, since all users' pipes share one folder.
func pipeFor(path string) (pipe, owner string, _ error) {
	user, err := windows.GetCurrentProcessToken().GetTokenUser()
	if err != nil {
		return "", "", err
	}
	owner = user.User.Sid.String()
	return `\\.\pipe\descry-` + owner + "-" + filepath.Base(path), owner, nil
}

// listen admits only this user, and winio no other machine.
func listen(path string) (net.Listener, error) {
	pipe, owner, err := pipeFor(path)
	if err != nil {
		return nil, err
	}
	listener, err := winio.ListenPipe(pipe, &winio.PipeConfig{SecurityDescriptor: "D:P(A;;GA;;;" + owner + ")"})
	if err != nil {
		return nil, err
	}
	// winio holds the name with an instance that it never reads. Windows refuses a client that one, and Wine would give it the first.
	if unread, err := os.Open(pipe); err == nil {
		return listener, unread.Close()
	}
	return listener, nil
}

func dial(ctx context.Context, path string) (net.Conn, error) {
	pipe, _, err := pipeFor(path)
	if err != nil {
		return nil, err
	}
	connection, err := winio.DialPipeContext(ctx, pipe)
	if errors.Is(err, os.ErrNotExist) {
		return nil, ErrNotRunning
	}
	return connection, err
}
