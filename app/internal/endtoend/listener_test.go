package endtoend

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"

	"descry/models/modelstest"
)

// listener follows a log of what a user hears, or feels on a braille display.
type listener struct {
	desktop
	log     string
	pattern *regexp.Regexp
	passed  int
}

func (l *listener) all() string {
	var said []string
	for _, match := range l.pattern.FindAllStringSubmatch(modelstest.Read(l, l.log), -1) {
		said = append(said, match[1])
	}
	return strings.Join(strings.Fields(strings.Join(said, " ")), " ")
}

// hears waits for each part in turn, after all that it has waited for before.
func (l *listener) hears(parts ...string) {
	l.Helper()
	defer func() {
		if l.Failed() {
			l.Logf("since the last that was wanted: %s", l.all()[l.passed:])
		}
	}()
	for _, part := range parts {
		l.await(fmt.Sprintf("%q", part), func() bool {
			at := strings.Index(l.all()[l.passed:], part)
			if at >= 0 {
				l.passed += at + len(part)
			}
			return at >= 0
		})
	}
}

// overhear logs the text that goes to espeak-ng, which both of our own voices use, and has that speak quickly.
func (d desktop) overhear() *listener {
	d.Helper()
	dir := d.TempDir()
	espeak, err := exec.LookPath("espeak-ng")
	log := modelstest.Write(d, filepath.Join(dir, "log"), "")
	shim := modelstest.Write(d, filepath.Join(dir, "espeak-ng"), fmt.Sprintf("#!/bin/sh\ntee -a %q | %q \"$@\" -s 450\n", log, espeak))
	modelstest.Must(d, err, os.Chmod(shim, 0o700))
	d.Setenv("PATH", dir+":"+os.Getenv("PATH"))
	return &listener{desktop: d, log: log, pattern: regexp.MustCompile(`(.*)\n`)}
}

// startOrca fails if the user's own Orca is running, since a user can have only one.
func (d desktop) startOrca() (speech, braille *listener) {
	d.Helper()
	dir := d.TempDir()
	log := modelstest.Write(d, filepath.Join(dir, "log"), "")
	// Its own --debug-file is buffered.
	modelstest.Write(d, filepath.Join(dir, "orca-customizations.py"),
		fmt.Sprintf("from orca import debug\ndebug.debugFile = open(%q, 'a', buffering=1)\ndebug.debugLevel = debug.LEVEL_ALL\n", log))
	d.start("orca", "--user-prefs", dir, "--enable", "braille")
	speech = &listener{desktop: d, log: log, pattern: regexp.MustCompile(`SPEECH OUTPUT: '(.*?)' ?(?:voice=\w+)?\{`)}
	speech.hears("Screen reader on.")
	return speech, &listener{desktop: d, log: log, pattern: regexp.MustCompile(`BRAILLE LINE: +'(.*)'`)}
}
