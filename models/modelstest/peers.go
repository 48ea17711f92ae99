package modelstest

import (
	"encoding/json"
	"flag"
	"os"
	"os/exec"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// Python returns the interpreter that has the peers' packages.
func Python(t testing.TB) string {
	t.Helper()
	path := os.Getenv("DESCRY_TEST_PYTHON")
	if _, err := os.Stat(path); err != nil {
		Lack(t, "the Python peers, which `make acceptance` installs")
	}
	return path
}

// Peer runs a script in captioner/peers, and decodes the JSON that it prints.
func Peer[T any](t testing.TB, script string, args ...string) (result T) {
	t.Helper()
	command := exec.CommandContext(t.Context(), Python(t), append([]string{Root("captioner", "peers", script)}, args...)...)
	var faults strings.Builder
	command.Stderr = &faults
	output, err := command.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", script, err, &faults)
	}
	Must(t, json.Unmarshal(output, &result))
	return result
}

// Property checks a property from a fixed seed, unless -rapid.seed gives another.
func Property(t *testing.T, property func(*rapid.T)) {
	t.Helper()
	if seed := flag.Lookup("rapid.seed").Value; seed.String() == "0" {
		Must(t, seed.Set("1"))
	}
	rapid.Check(t, property)
}
