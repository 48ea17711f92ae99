//go:build unix

package ipc

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"descry/models"
	"descry/models/modelstest"
)

func TestOneCopyListensAndOnlyItsUserCanReachIt(t *testing.T) {
	t.Setenv("XDG_RUNTIME_DIR", t.TempDir())
	folders := models.FoldersIn(filepath.Join(t.TempDir(), strings.Repeat("long", 40)))
	path, err := socketPath(folders)
	modelstest.Must(t, err)
	modelstest.Write(t, path, "") // as a killed copy leaves
	if _, err := Send(t.Context(), folders, Message{}); !errors.Is(err, ErrNotRunning) {
		t.Error(err)
	}
	server, err := Listen(folders)
	modelstest.Must(t, err)
	go server.Serve(func(message Message) (string, error) {
		if message.Start == nil || string(message.Start.Paths[0]) != "/caf\xe9.jpg" {
			return "", errors.New("refused")
		}
		return "taken", nil
	})
	if _, err := Listen(folders); !errors.Is(err, ErrRunning) {
		t.Error(err)
	}
	if text, err := Send(t.Context(), folders, Message{Start: &Start{Paths: [][]byte{[]byte("/caf\xe9.jpg")}}}); text != "taken" {
		t.Error(text, err)
	}
	if _, err := Send(t.Context(), folders, Message{}); err == nil || err.Error() != "refused" {
		t.Error(err)
	}
	if info, err := os.Stat(path); err != nil || info.Mode().Perm() != 0o600 {
		t.Error(info, err)
	}

	modelstest.Must(t, server.Close(), os.Chmod(filepath.Dir(path), 0o777))
	if _, err := Listen(folders); err == nil || !strings.Contains(err.Error(), "only you") {
		t.Error(err)
	}
}
