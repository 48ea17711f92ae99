// Package release names this program and its version, as FyneApp.toml does.
package release

// The names and the version.
const (
	Name    = "Descry"
	ID      = "app.descry.Descry"
	Version = "0.1.0"
)
