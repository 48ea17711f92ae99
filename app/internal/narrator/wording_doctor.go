package narrator

import (
	"fmt"
	"strings"

	"descry/models"
)

const (
	runtimeLoads     = "ONNX Runtime loads."
	mendRuntime      = "Run make build, which puts the library beside the program."
	asInSettings     = "as the settings ask"
	mendDevice       = "Choose the automatic device in the settings."
	noESpeak         = "The program espeak-ng, which every voice of ours needs, is missing."
	mendESpeak       = "Install the package espeak-ng."
	soundWorks       = "The sound device plays."
	mendSound        = "Connect speakers or headphones, and choose them in the desktop's sound settings."
	captureWorks     = "The screen can be captured."
	mendCapture      = "Files can still be described. For the screen, start Descry within an unlocked desktop that allows screenshots."
	keysWork         = "Every global key is bound."
	keysFail         = "Some global keys do not work."
	keysNeedDesktop  = "The global keys work only while the desktop program runs."
	mendNotRunning   = "Start descry-desktop."
	mendNotAnswering = "End descry-desktop, and start it again."
)

func modelWhole(name string) string { return fmt.Sprintf("The model %s is whole.", Printable(name)) }

func mendModel(name string) string {
	if _, listed := models.Listed(name); listed {
		return fmt.Sprintf("Run: descry models pull %s.", name)
	}
	return fmt.Sprintf("Import %s again, or choose another in the settings.", Printable(name))
}

func readerFound(name string) string {
	if name == "" {
		return "None is running, so Descry speaks for itself. Start Orca to have results spoken and brailled by it."
	}
	return fmt.Sprintf("%s is running, and speaks and brailles the results.", programName(name))
}

// Found words a finding.
func Found(f Finding) string {
	health := map[Health]string{Working: "working", Warning: "warning", Failing: "failed"}[f.Health]
	return strings.TrimSpace(fmt.Sprintf("%s: %s. %s %s", strings.TrimSuffix(Sentence(f.Check), "."), health, f.Detail, f.Remedy))
}
