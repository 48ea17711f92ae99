package speech

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"net"
	"net/textproto"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/adrg/xdg"
)

// DispatcherName is the name of speech-dispatcher's default voice. That of another is this, a colon and its own.
const DispatcherName = "speech-dispatcher"

// IsDispatcher reports whether a name means one of those.
func IsDispatcher(name string) bool {
	return name == DispatcherName || strings.HasPrefix(name, DispatcherName+":")
}

// Dispatcher is an Output that speaks through speech-dispatcher, which plays the sound itself.
type Dispatcher struct {
	// Voice is one of DispatcherVoices.
	Voice  string
	Rate   Rate
	Volume float64
}

// ssip is a connection to speech-dispatcher. Only its local socket is ever used.
type ssip struct {
	*textproto.Conn
	socket net.Conn
}

const dispatcherDeadline = 5 * time.Second

func dialDispatcher(ctx context.Context) (ssip, error) {
	path := filepath.Join(cmp.Or(os.Getenv("XDG_RUNTIME_DIR"), xdg.CacheHome), "speech-dispatcher", "speechd.sock")
	socket, err := net.DialTimeout("unix", path, dispatcherDeadline)
	if err != nil {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 2*dispatcherDeadline)
		defer cancel()
		_ = exec.CommandContext(ctx, "speech-dispatcher", "--spawn", "--communication-method", "unix_socket", "--socket-path", path).Run() // Dialling says whether it worked.
		if socket, err = net.DialTimeout("unix", path, dispatcherDeadline); err != nil {
			return ssip{}, fmt.Errorf("speech-dispatcher is not running, and did not start: %w", err)
		}
	}
	return ssip{textproto.NewConn(socket), socket}, socket.SetDeadline(time.Now().Add(dispatcherDeadline))
}

func (s ssip) command(format string, arguments ...any) (string, error) {
	if err := s.PrintfLine(format, arguments...); err != nil {
		return "", err
	}
	_, reply, err := s.ReadResponse(2)
	return reply, err
}

// DispatcherVoices returns the name of the default voice, and then those of the English ones.
func DispatcherVoices(ctx context.Context) ([]string, error) {
	server, err := dialDispatcher(ctx)
	if err != nil {
		return nil, err
	}
	listed, err := server.command("LIST SYNTHESIS_VOICES")
	names := []string{DispatcherName}
	for line := range strings.Lines(listed) {
		if fields := strings.Split(strings.TrimSpace(line), "\t"); len(fields) == 3 && strings.HasPrefix(fields[1], "en") && fields[2] == "none" {
			names = append(names, DispatcherName+":"+fields[0])
		}
	}
	return names, errors.Join(err, server.Close())
}

// Speak implements Output.
func (d Dispatcher) Speak(ctx context.Context, text string) (err error) {
	server, err := dialDispatcher(ctx)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, server.Close()) }()
	// Its rate runs from -100 to 100, which is about half to two and a half times the normal one.
	setUp := []string{
		"CLIENT_NAME user:descry:main", "NOTIFICATION END on", "NOTIFICATION CANCEL on",
		fmt.Sprint("RATE ", int(max(-100, min(100, 75*math.Log2(float64(d.Rate)))))), fmt.Sprint("VOLUME ", int(200*d.Volume)-100),
	}
	if _, voice, named := strings.Cut(d.Voice, ":"); named {
		setUp = append(setUp, "SYNTHESIS_VOICE "+strings.Join(strings.Fields(voice), " "))
	}
	for _, setting := range setUp {
		if _, err := server.command("SET self %s", setting); err != nil {
			return fmt.Errorf("speech-dispatcher refused %s: %w", setting, err)
		}
	}
	if _, err := server.command("SPEAK"); err != nil {
		return err
	}
	body := server.DotWriter() // It keeps a line of text from being taken for the end.
	_, err = body.Write([]byte(strings.ToValidUTF8(text, "")))
	if err = errors.Join(err, body.Close()); err == nil {
		_, _, err = server.ReadResponse(2)
	}
	if err != nil {
		return err
	}
	const slowestLetter = 300 * time.Millisecond
	err = server.socket.SetDeadline(time.Now().Add(dispatcherDeadline + time.Duration(len(text))*slowestLetter))
	defer context.AfterFunc(ctx, func() { _ = server.socket.SetReadDeadline(time.Now()) })() // That ends the wait.
	_, _, ended := server.ReadResponse(7)
	if ctx.Err() != nil {
		_ = server.socket.SetDeadline(time.Now().Add(dispatcherDeadline))
		_, _ = server.command("CANCEL self") // The reply may be word of the cancelling itself.
		return ctx.Err()
	}
	return errors.Join(err, ended)
}
