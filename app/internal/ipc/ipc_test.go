//go:build unix

package ipc

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"descry/app/internal/action"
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

func FuzzMessage(f *testing.F) {
	for _, seed := range []string{`{"action":"Window"}`, `{"start":{"paths":["L2E="],"background":true}}`, `{"last":1}`, `{"action":"x"}{`, ``} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, sent string) {
		var out bytes.Buffer
		var answer reply
		modelstest.Must(t, respond(strings.NewReader(sent), &out, func(message Message) (string, error) {
			act, err := action.Parse(string(message.Action))
			return string(act), err
		}), json.Unmarshal(out.Bytes(), &answer))
		if (answer.Text == "") == (answer.Error == "") {
			t.Errorf("the reply is %+v", answer)
		}
	})
}
