// Command manpages writes a manual page for each of the console program's commands, into the folder that it is given.
package main

import (
	"log"
	"os"

	"github.com/spf13/cobra/doc"

	"descry/app/internal/cli"
	"descry/app/internal/release"
)

func main() {
	root := cli.Commands()
	root.DisableAutoGenTag = true
	if err := doc.GenManTree(root, &doc.GenManHeader{Source: release.Name + " " + release.Version}, os.Args[1]); err != nil {
		log.Fatal(err)
	}
}
