package narrator

import (
	"fmt"
	"strings"

	"descry/models"
)

var (
	runtimeLoads     = tr("ONNX Runtime loads.")
	mendRuntime      = tr("Install Descry again. Its library must be in the same folder as the program.")
	asInSettings     = tr("as the settings ask")
	mendDevice       = tr("Choose the automatic device in the settings.")
	noESpeak         = tr("The program espeak-ng, which every voice of ours needs, is missing.")
	mendESpeak       = tr("Install the package espeak-ng.")
	soundWorks       = tr("The sound device plays.")
	mendSound        = tr("Connect speakers or headphones, and choose them in the desktop's sound settings.")
	captureWorks     = tr("The screen can be captured.")
	mendCapture      = tr("Files can still be described. For the screen, start Descry within an unlocked desktop that allows screenshots.")
	keysWork         = tr("Every global key is bound.")
	keysFail         = tr("Some global keys do not work.")
	keysNeedDesktop  = tr("The global keys work only while the desktop program runs.")
	mendNotRunning   = tr("Start descry-desktop.")
	mendNotAnswering = tr("End descry-desktop, and start it again.")
)

func modelWhole(name string) string { return tr("The model %s is whole.", Printable(name)) }

func mendModel(name string) string {
	if _, listed := models.Listed(name); listed {
		return tr("Run: descry models pull %s.", name)
	}
	return tr("Import %s again, or choose another in the settings.", Printable(name))
}

func readerFound(name string) string {
	if name == "" {
		return tr("None is running, so Descry speaks for itself. Start %s to have results spoken by it.", platformed("Orca", "NVDA"))
	}
	return tr("%s is running, and gives the results.", programName(name))
}

// Found words a finding.
func Found(f Finding) string {
	health := map[Health]string{Working: tr("working"), Warning: tr("warning"), Failing: tr("failed")}[f.Health]
	return strings.TrimSpace(fmt.Sprintf("%s: %s. %s %s", strings.TrimSuffix(Sentence(f.Check), "."), health, f.Detail, f.Remedy))
}
