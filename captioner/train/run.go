package train

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"time"

	"descry/captioner/internal/features"
	"descry/captioner/internal/learn"
	"descry/captioner/internal/raster"
	"descry/captioner/internal/trained"
	"descry/captioner/things"
)

// checkpointEvery is the most that a kill can lose.
const checkpointEvery = 2 * time.Minute

// run is a job under way.
type run struct {
	Job
	state  state
	folder folder
	model  trained.Description
	book   *things.Book
	corpus *corpus
	parts  []*learn.Parameters

	source      *features.Source
	sourceEpoch int
	stage       Stage // what learner and critic are open for
	learner     *learn.Learner
	critic      *critic
}

func (r *run) close() error {
	return errors.Join(r.closeStage(), r.source.Release(), os.RemoveAll(r.folder.scratch()))
}

func (r *run) closeStage() error {
	err := errors.Join(r.learner.Close(), r.critic.close())
	r.stage, r.learner, r.critic = "", nil, nil
	return err
}

// learn takes the current epoch's remaining steps.
func (r *run) learn(ctx context.Context) error {
	if err := r.openStage(ctx); err != nil {
		return err
	}
	err := r.takeSteps(ctx)
	return cmp.Or(r.learner.Fetch(ctx), err) // Without the weights there must be no checkpoint, even for a cancelled run.
}

func (r *run) takeSteps(ctx context.Context) error {
	epoch := &r.state.Current
	r.parts[0].Rate = r.Recipe.rate(*epoch)
	if epoch.Stage == FineTuning {
		r.parts[1].Rate = r.Recipe.EncoderRate
	}
	batches, saved := r.corpus.batches(r.Recipe.Setup, epoch.Number), time.Now()
	plain, critical := r.Recipe.epochsLeft(r.state.History)
	for epoch.Steps < len(batches) {
		started := time.Now()
		loss, err := r.step(ctx, batches[epoch.Steps], rand.New(rand.NewPCG(r.Recipe.Seed, uint64(epoch.Number)<<32+uint64(epoch.Steps))))
		if err != nil {
			return err
		}
		epoch.Steps++
		epoch.Loss += (loss - epoch.Loss) / float64(epoch.Steps)
		epoch.Seconds += time.Since(started).Seconds()
		stepsLeft := max(1, plain+critical)*len(batches) - epoch.Steps
		left := time.Duration(float64(stepsLeft) * epoch.Seconds / float64(epoch.Steps) * float64(time.Second))
		r.Observer.Advanced(Progress{Task: Learning, Done: epoch.Steps, Total: len(batches), Epoch: *epoch, Epochs: epoch.Number - 1 + max(1, plain+critical), Left: left})

		if time.Since(saved) >= checkpointEvery {
			if err := r.learner.Fetch(ctx); err != nil {
				return err
			}
			if err := r.folder.save(r.state, r.parts); err != nil {
				return err
			}
			saved = time.Now()
		}
	}
	return nil
}

func (r *run) step(ctx context.Context, batch []learn.Lesson, random *rand.Rand) (float64, error) {
	if r.critic == nil {
		return r.learner.Step(ctx, evenly(batch), random.Uint64())
	}
	sampled, reward, err := r.critic.judge(ctx, batch, random)
	if err == nil {
		_, err = r.learner.Step(ctx, sampled, 0)
	}
	return reward, err
}

func (r *run) openStage(ctx context.Context) error {
	epoch := r.state.Current
	if r.stage == epoch.Stage {
		return nil
	}
	if err := r.closeStage(); err != nil {
		return err
	}
	r.stage, r.learner = epoch.Stage, &learn.Learner{
		Model: r.model, Parts: r.parts, See: r.cells, Dir: r.folder.scratch(),
		Dropout: r.Recipe.Dropout, Clip: r.Recipe.Clip, Memory: r.Recipe.Average,
	}
	var err error
	switch epoch.Stage {
	case FineTuning:
		r.learner.Encoder, r.learner.See = r.source.Encoder, r.pixels
	case SelfCritical:
		r.learner.Dropout, r.learner.Watched = 0, true // The captions are drawn from each step's weights, with no dropout.
		if err = r.useEncoder(epoch.EncoderFrom); err == nil {
			_, err = r.source.Reserve(append(picturesOf(r.corpus.validation), picturesOf(r.corpus.training)...), r.CacheLimit)
		}
		if err == nil {
			r.critic, err = openCritic(ctx, r.learner, r.corpus.words, r.Devices[0])
		}
	case Given, Frozen, Adapting:
	}
	if err != nil {
		return err
	}
	return r.learner.Open(ctx, r.Devices)
}

// useEncoder makes an epoch's encoder the source of cells.
func (r *run) useEncoder(epoch int) error {
	if r.source != nil && r.sourceEpoch == epoch {
		return nil
	}
	if err := r.source.Release(); err != nil {
		return err
	}
	source, err := features.CacheIn(r.Store.Folders()).
		Open(r.folder.weights(epoch, trained.EncoderFile), r.model.ImageSize, r.Devices[0], filepath.Join(r.folder.scratch(), "encoder"))
	r.source, r.sourceEpoch = source, epoch
	return err
}

func (r *run) cells(ctx context.Context, indices []int) ([]float32, error) {
	pictures := make([]features.Picture, len(indices))
	for i, index := range indices {
		pictures[i] = r.corpus.training[index].picture
	}
	return r.source.Cells(ctx, pictures)
}

func (r *run) pixels(ctx context.Context, indices []int) ([]float32, error) {
	size := int(r.model.ImageSize)
	all := make([]float32, len(indices)*3*size*size)
	return all, features.Each(ctx, len(indices), func(_ context.Context, i int) error {
		photo, err := r.corpus.training[indices[i]].picture.Open()
		if err == nil {
			copy(all[i*3*size*size:], raster.Square(photo.Image, size, r.model.Scaling))
		}
		return err
	})
}
