package narrator

import (
	"strings"
	"time"

	"descry/captioner/train"
)

// The names in the Train view.
var (
	NameTrain        = tr("Train")
	NameData         = tr("Path of captioned pictures")
	NameOwnData      = tr("Use my corrections")
	NameArchitecture = tr("Kind")
	NameStart        = tr("Start")
	NameResume       = tr("Resume")
	NameCancel       = tr("Cancel the training")
	NameProgress     = tr("Progress")
	NameCompare      = tr("Compare again")
	NameSwitch       = tr("Switch to the new model")
	NameGoBack       = tr("Go back to the last model")
	NameReport       = tr("Training report")
	NamePlot         = tr("Plot of the loss")
)

// TrainingInvitation is the report before there is one.
var TrainingInvitation = tr("Press Control E to train on your corrections. Or drop a folder of captioned pictures here, or press Control L to type its path.")

var (
	ownModelName      = tr("my model")
	alreadyTraining   = tr("A training is under way. Let it finish, or cancel it, first.")
	howToStart        = tr("Press Control S to start.")
	howToSwitch       = tr("Press Control S to switch to the new model.")
	trainingStarted   = tr("Training has started. You can go on using Descry. F9 says the progress.")
	trainingPaused    = tr("Training is paused. Press Control S to resume.")
	trainingCancelled = tr("Cancelled.")
	gymLost           = tr("The training process stopped, perhaps for lack of memory. What it had saved is kept.")

	phases = map[Phase]string{
		NoData: tr("Nothing is being trained."), Surveying: tr("Reading the folder."), Ready: tr("Training has not started."), Running: tr("Training is getting ready."),
		Paused: tr("Training is paused."), Comparing: tr("The models are being compared."), Finished: tr("Training is done."),
	}
)

// worthWaitingFor is the least time left at which a milestone is spoken.
const worthWaitingFor = 15 * time.Second

// ArchitectureName names a kind of model.
func ArchitectureName(architecture train.Architecture) string {
	return map[train.Architecture]string{
		train.Adapter: tr("Adapter"), train.MaskedConv: tr("Masked convolution, from scratch"), train.ShowAndTell: tr("Show and Tell, from scratch"),
	}[architecture]
}

// Foreseen says what a folder holds, and how long training on it should take.
func Foreseen(f train.Forecast, skipped int) string {
	said := []string{tr("Found %s with %s to learn from, and %d to hold out for judging. Skipped %d.", countPictures(f.Training), countCaptions(f.Captions), f.HeldOut, skipped)}
	if f.Architecture != train.Adapter && f.Training < fewPictures {
		said = append(said, tr("That is too few to train from scratch, which needs thousands: the model would repeat these captions, even for pictures that they do not fit. An adapter suits this folder."))
	}
	if f.HeldOut < train.FewestToTell {
		said = append(said, tr("So few are held out that I won't be able to tell whether the new model is better."))
	}
	how := map[bool]string{true: tr("about"), false: tr("at most about")}[f.Architecture == train.Adapter]
	return strings.Join(append(said, tr("On the processor, training should take %s %s, and comparing %s.", how, Duration(f.Time), Duration(f.Comparing))), " ")
}

// Progressed is progress as it is spoken.
func Progressed(p train.Progress) string {
	task := map[train.Task]string{train.Encoding: tr("Looking at the pictures"), train.Learning: tr("Learning"), train.Captioning: tr("Scoring"), train.Comparing: tr("Comparing")}[p.Task]
	return tr("%s: %s, with about %s left.", task, Percent(int(100*p.Share())), Duration(p.Left))
}

func trainingDone(name string) string {
	return tr("Training is done, and the new model is called %s. Comparing it with the one in use.", name)
}

func switched(name string) string { return tr("Now using %s. Control Z goes back.", name) }

// WentBack confirms a return to a model.
func WentBack(name string) string { return tr("Back to %s.", name) }

// Compared says which model is better, and then gives a few captions side by side.
func Compared(f train.Findings) string {
	own, general := map[train.Verdict]string{
		train.TooFew: tr("There are too few of your pictures to tell which model is better: %d were held out, and it takes %d.", len(f.Own.Pairs), train.FewestToTell),
		train.Alike:  tr("On your own pictures, neither model is clearly better."),
		train.Better: tr("On your own pictures, the new model is better."),
		train.Worse:  tr("On your own pictures, the old model is better."),
	}[f.Own.Verdict], tr("On general pictures the new model is not clearly worse.")
	if f.General.Verdict == train.Worse {
		general = tr("On general pictures the new model has got worse, so keep the old one for everyday use.")
	}
	lines := []string{own + " " + general, tr("The new model is %s, and the old one is %s.", Printable(f.New), Printable(f.Old))}
	if f.Own.Verdict != train.TooFew {
		lines = append(lines, tally(f.Own, tr("held-out")))
	}
	lines = append(lines, tally(f.General, tr("general")))
	for _, some := range [][]train.Pair{differing(f.Own.Pairs, 3), differing(f.General.Pairs, 1)} {
		for _, pair := range some {
			lines = append(lines, tr("Wanted: %s Old: %s New: %s", Printable(pair.References[0]), orNothing(pair.Old), orNothing(pair.New)))
		}
	}
	return strings.Join(lines, "\n")
}

func tally(t train.Trial, kind string) string {
	return tr("Of %d %s pictures, the new model did better on %d and worse on %d. Its CIDEr score is %.2f, against %.2f.", len(t.Pairs), kind, t.Wins, t.Losses, t.New, t.Old)
}

// differing takes the first that differ, so that none is picked for flattering the new model.
func differing(all []train.Pair, most int) (some []train.Pair) {
	for _, pair := range all {
		if pair.Old != pair.New && len(some) < most {
			some = append(some, pair)
		}
	}
	return some
}

func orNothing(caption string) string {
	if caption == "" {
		return tr("Nothing.")
	}
	return Printable(caption)
}
