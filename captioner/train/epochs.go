package train

import (
	"context"
	"errors"
	"path/filepath"

	"descry/captioner/internal/checkpoint"
	"descry/captioner/internal/trained"
)

// train runs epochs until the recipe has none left.
func (r *run) train(ctx context.Context) error {
	if r.Recipe.From != "" && len(r.state.History) == 0 {
		r.state.Current = Epoch{Stage: Given}
		if err := r.score(ctx); err != nil {
			return err
		}
	}
	for {
		if history := r.state.History; r.state.Current.Stage == "" || len(history) > 0 && history[len(history)-1].Number == r.state.Current.Number {
			next, more := r.Recipe.next(history)
			if !more {
				return nil
			}
			if err := r.moveTo(next); err != nil {
				return err
			}
		}
		err := r.learn(ctx)
		if err == nil {
			err = r.score(ctx)
		}
		if errors.Is(err, context.Canceled) {
			return errors.Join(err, r.folder.save(r.state, r.parts))
		} else if err != nil {
			return err
		}
	}
}

// moveTo starts an epoch, with the parameters that its stage learns.
func (r *run) moveTo(next Epoch) error {
	before := r.state.Current.Stage
	if r.state.Current = next; next.Stage == before {
		return nil
	}
	switch next.Stage {
	case FineTuning:
		return r.loadPart(0, trained.EncoderFile, r.source.Parameters)
	case SelfCritical: // from the best epoch, with Adam started afresh
		r.parts = nil
		return r.loadPart(r.state.History.Best(r.Recipe.Select).Number, trained.DecoderFile, r.model.Parameters())
	default:
		return nil
	}
}

// score stores the current epoch's weights, validates them as a user would get them, and ends the epoch.
func (r *run) score(ctx context.Context) error {
	epoch := &r.state.Current
	decoder := r.folder.weights(epoch.Number, trained.DecoderFile)
	err := checkpoint.Save(decoder, r.model.Parameters(), r.parts[0], nil)
	if err == nil && epoch.Stage == FineTuning {
		err = checkpoint.Save(r.folder.weights(epoch.Number, trained.EncoderFile), r.source.Parameters, r.parts[1], nil)
	}
	if err == nil {
		err = r.useEncoder(epoch.EncoderFrom)
	}
	if err != nil {
		return err
	}
	judge := validation{model: r.model, source: r.source, device: r.Devices[0], beam: r.Recipe.Beam, observer: r.Observer}
	result, err := judge.score(ctx, decoder, filepath.Join(r.folder.scratch(), "decoder"), r.corpus.validation)
	if err != nil {
		return err
	}
	epoch.Scores = result.Scores
	r.state.History = append(r.state.History, *epoch)
	if err := r.folder.save(r.state, r.parts); err != nil {
		return err
	}
	return errors.Join(r.folder.keepOnly(r.state.History.Best(r.Recipe.Select), r.state.History), r.Observer.Scored(r.state.History))
}
