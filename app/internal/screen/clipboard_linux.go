package screen

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"

	"descry/app/internal/display"
	"descry/app/internal/sources"
	"descry/captioner/picture"
)

// paste uses xclip or wl-paste, which can be killed if the clipboard's owner has hung.
func paste(ctx context.Context) (*Shot, error) {
	list, get := []string{"xclip", "-o", "-selection", "clipboard", "-t", "TARGETS"}, []string{"xclip", "-o", "-selection", "clipboard", "-t"}
	if display.Wayland() {
		list, get = []string{"wl-paste", "--list-types"}, []string{"wl-paste", "--no-newline", "--type"}
	} else if os.Getenv("DISPLAY") == "" {
		return nil, ErrNoScreen
	}
	listed, err := output(ctx, list)
	if err != nil {
		return nil, err
	}
	offered := strings.Fields(string(listed))
	// Files come first, since a file manager may offer the icon of one as a picture.
	for _, kind := range []string{"text/uri-list", "x-special/gnome-copied-files", "image/png", "image/jpeg", "image/webp", "image/tiff", "image/bmp", "image/gif", "image/avif", "image/heic", "image/svg+xml"} {
		if !slices.Contains(offered, kind) {
			continue
		}
		content, err := output(ctx, append(get, kind))
		if err != nil {
			return nil, err
		}
		if strings.HasPrefix(kind, "image/") {
			return &Shot{Kind: Clipboard, Encoded: content}, nil
		}
		if paths := localPaths(string(content)); paths != nil {
			return &Shot{Kind: Clipboard, Paths: paths}, nil
		}
	}
	return nil, ErrNoPicture
}

func localPaths(addresses string) (paths []string) {
	for line := range strings.Lines(addresses) {
		if address := strings.TrimRight(line, "\r\n\x00"); sources.PathOf(address) != address {
			paths = append(paths, sources.PathOf(address))
		}
	}
	return paths
}

func output(ctx context.Context, arguments []string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, deadline)
	defer cancel()
	command := exec.CommandContext(ctx, arguments[0], arguments[1:]...)
	out, err := command.StdoutPipe()
	if err = errors.Join(err, command.Start()); err != nil {
		return nil, fmt.Errorf("reading the clipboard needs the program %s, which did not start: %w", arguments[0], err)
	}
	// The pipe is handed on to the clipboard's owner, so killing the reader may not end it.
	defer context.AfterFunc(ctx, func() { _ = out.Close() })()
	content, _ := io.ReadAll(io.LimitReader(out, picture.MaxBytes+1)) // Wait says why it ended.
	switch err = command.Wait(); {
	case len(content) > picture.MaxBytes:
		return nil, &picture.Error{Cause: picture.TooManyBytes}
	case ctx.Err() != nil:
		return nil, ErrOwnerIsSilent
	case err != nil || len(content) == 0:
		return nil, ErrEmpty
	}
	return content, nil
}
