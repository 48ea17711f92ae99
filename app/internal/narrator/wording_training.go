package narrator

import (
	"errors"
	"strings"
	"time"

	"descry/captioner/dataset"
	"descry/captioner/metrics"
	"descry/captioner/picture"
	"descry/captioner/train"
)

// Duration is rounded as a person would say it.
func Duration(d time.Duration) string {
	switch minutes := int(d.Round(time.Minute).Minutes()); {
	case d < 90*time.Second:
		return countSeconds(int(d.Round(time.Second).Seconds()))
	case minutes < 120:
		return countMinutes(minutes)
	default:
		return countHours((minutes + 30) / 60)
	}
}

// Skipped names what a data set loses, and why.
func Skipped(skipped dataset.Skipped) string {
	reason := skipped.Reason.Error()
	if _, inContent := errors.AsType[*picture.Error](skipped.Reason); inContent {
		reason = tr("it %s", fault(skipped.Reason))
	}
	return tr("Skipped %s: %s.", Printable(skipped.Source), Printable(reason))
}

// Reserved tells what the pictures' features will take on disk. It is empty if they are all there.
func Reserved(r train.Reservation) string {
	if r.Missing == 0 {
		return ""
	}
	if r.Granted < r.Bytes {
		return tr("Encoding %s. The features need %s, and the cache has room for %s. The rest are encoded each time, which is slow.",
			countPictures(r.Missing), Size(r.Bytes), Size(r.Granted))
	}
	return tr("Encoding %s. The features need %s of cache.", countPictures(r.Missing), Size(r.Bytes))
}

// fewPictures is where training from scratch stops being of use.
const fewPictures = 1000

// Planned tells what a run will do.
func Planned(p train.Plan) string {
	lines := []string{
		tr("Training %s on %s, with %s and %s.", p.Architecture, p.Encoder, countParameters(p.Parameters), countWords(p.Words)),
		tr("%s with %s to learn from, %d to validate with, and %d skipped.",
			countPictures(p.Training), countCaptions(p.Captions), p.Validation, p.Skipped),
		tr("An epoch is %s of about %s.", countSteps(p.EpochSteps), countCaptions(p.Batch)),
	}
	if p.Architecture == train.Adapter {
		lines[0] = tr("Training an adapter of %s, with %s.", p.Encoder, countParameters(p.Parameters))
	} else if p.Training < fewPictures {
		lines = append(lines, tr("With so few pictures the model will repeat these captions, even for pictures that they do not fit."))
	}
	if p.Resumed.Number > 0 {
		lines = append(lines, tr("Resuming epoch %d after step %d.", p.Resumed.Number, p.Resumed.Steps))
	}
	return strings.Join(lines, "\n")
}

func lossOf(epoch train.Epoch) string {
	if epoch.Stage == train.SelfCritical {
		return tr("reward %.3f", epoch.Loss)
	}
	return tr("loss %.3f", epoch.Loss)
}

// Advanced tells how far a task has got.
func Advanced(p train.Progress) string {
	if p.Task == train.Learning {
		return tr("Epoch %d, step %d of %d, %s, up to %s left.", p.Epoch.Number, p.Done, p.Total, lossOf(p.Epoch), Duration(p.Left))
	}
	if p.Task == train.Comparing {
		return Progressed(p)
	}
	verb := map[train.Task]string{train.Encoding: tr("Encoded"), train.Captioning: tr("Captioned")}[p.Task]
	return tr("%s %d of %s, about %s left.", verb, p.Done, countPictures(p.Total), Duration(p.Left))
}

// Scored gives an epoch's figures.
func Scored(e train.Epoch) string {
	scores := tr("BLEU-1 %.3f, BLEU-4 %.3f, CIDEr %.3f.", e.Scores.BLEU1, e.Scores.BLEU4, e.Scores.CIDEr)
	switch e.Stage {
	case train.Adapting:
		return tr("Epoch %d took %.0f seconds: %s.", e.Number, e.Seconds, lossOf(e))
	case train.Given:
		return tr("Before training: %s", scores)
	default:
		return tr("Epoch %d, %s, took %.0f seconds: %s, %s", e.Number, e.Stage, e.Seconds, lossOf(e), scores)
	}
}

// Trained tells how a run ended, and how to use its model.
func Trained(name string, history train.History, recipe train.Recipe) string {
	if recipe.Architecture == train.Adapter {
		return tr("Saved the adapter as %s. Use it with: descry describe --model %[1]q PICTURE", name)
	}
	best, said := history.Best(recipe.Select), ""
	if history[len(history)-1].Number < recipe.Epochs+recipe.SelfCritical {
		said = tr("Stopped early, as the score had stopped rising.") + " "
	}
	kept := tr("epoch %d", best.Number)
	if best.Stage == train.Given {
		kept = tr("the model that it started from")
	}
	return said + tr("Saved %s, which had the best %s, as %s. Use it with: descry describe --model %[3]q PICTURE", kept, recipe.Select, name)
}

// Scores lists every measure, a line each.
func Scores(s metrics.Scores) string {
	return tr("Pictures: %d\nBLEU-1: %.4f\nBLEU-2: %.4f\nBLEU-3: %.4f\nBLEU-4: %.4f\nMETEOR: %.4f\nROUGE-L: %.4f\nCIDEr-D: %.4f",
		s.Images, s.BLEU1, s.BLEU2, s.BLEU3, s.BLEU4, s.METEOR, s.ROUGEL, s.CIDEr)
}
