package narrator

import (
	"bytes"
	"context"
	"errors"
	"sync/atomic"

	"github.com/disintegration/imaging"
	"golang.org/x/sync/semaphore"

	"descry/app/internal/screen"
	"descry/captioner"
	"descry/captioner/picture"
	"descry/models"
)

const deskRole = "models"

// desk decodes pictures and runs the models, in a child process.
type desk struct {
	// loading guards the model. looking guards the rest, and keeps a new order off a scene until a cancelled one has left.
	loading, looking *semaphore.Weighted
	model            *captioner.Captioner
	// progress is the way back of the last order to load or prepare.
	progress atomic.Pointer[func(report)]
	memory   memory
	// warned is true once the user has heard that what they taught cannot be read.
	warned atomic.Bool
}

func newDesk() *desk {
	return &desk{loading: semaphore.NewWeighted(1), looking: semaphore.NewWeighted(1)}
}

func (d *desk) carryOut(ctx context.Context, job order, tell func(report)) {
	var err error
	var model *captioner.Captioner
	if job.Verb == load || job.Verb == prepare {
		d.progress.Store(&tell)
	}
	if job.Verb != decode {
		model, err = d.load(ctx, job, tell)
	}
	switch {
	case err != nil || job.Verb == load:
	case job.Verb == prepare:
		err = d.prepare(ctx, model)
	case job.Verb >= teach:
		err = d.amend(ctx, model, job, tell)
	default:
		if err = d.look(ctx, model, job, tell); err != nil {
			err = mishapOf(err, Unreadable(job.Exhibit.Path, err))
		}
	}
	if err != nil {
		tell(report{Mishap: mishapOf(err, Trouble(err))})
	}
}

func (d *desk) load(ctx context.Context, job order, tell func(report)) (_ *captioner.Captioner, err error) {
	if err := d.loading.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer d.loading.Release(1)
	if d.model != nil {
		return d.model, nil
	}
	store := models.NewStore(job.Folders)
	store.Report = func(progress models.Progress) {
		if tell := d.progress.Load(); tell != nil {
			(*tell)(report{Progress: &progress})
		}
	}
	// The next order will want the model, even if this one is cancelled.
	if d.model, err = captioner.Open(context.WithoutCancel(ctx), store, job.Options); err == nil && d.model.DeviceReason() != "" {
		tell(report{Notice: DeviceChosen(d.model.Device(), d.model.DeviceReason())})
	}
	return d.model, err
}

func (d *desk) prepare(ctx context.Context, model *captioner.Captioner) error {
	if err := model.Prepare(ctx); err != nil {
		return err
	}
	if err := d.looking.Acquire(ctx, 1); err != nil {
		return err
	}
	defer d.looking.Release(1)
	d.memory = memory{} // What it holds was not sorted.
	return nil
}

func (d *desk) look(ctx context.Context, model *captioner.Captioner, job order, tell func(report)) error {
	var learned Learned
	if job.Verb == describe || job.Verb == step {
		var err error
		if learned, err = LoadLearned(job.Folders); err != nil && !d.warned.Swap(true) {
			tell(report{Warning: Trouble(err)})
		}
	}
	if job.Background {
		s, err := open(job.Exhibit)
		if err != nil {
			return err
		}
		s.Learned = learned
		return speakOf(ctx, model, s, job, func(passage string) { tell(report{Passage: passage, Taken: s.Picture.Taken}) })
	}
	if err := d.looking.Acquire(ctx, 1); err != nil {
		return err
	}
	defer d.looking.Release(1)
	s, err := d.subject(job.Exhibit)
	if err != nil {
		return err
	}
	if job.Verb == decode {
		const largest = 2400 // enough to zoom into
		tell(report{Preview: imaging.Fit(s.Picture.Image, largest, largest, imaging.Box)})
		return nil
	}
	if s.recall, s.Learned = d.memory.recall, learned; s.Scene == nil && s.Picture.Lines == nil {
		s.Scene = s.recall(s.Picture.Image, s.scene(model))
	}
	s.scene(model)
	say := func(passage string) {
		aimed := s.Shot != nil && s.at > 0 && s.spots[s.at-1].isAimOf(s.Shot)
		tell(report{Passage: passage, Spot: s.at, Spots: len(s.spots), Sole: aimed || job.Verb == step, Taken: s.Picture.Taken})
	}
	request := captioner.Request{Full: job.Full}
	switch {
	case job.Verb == step:
		return s.step(ctx, model, request, job.Spot, say)
	case job.Spot != 0 || job.Verb == ask:
		part, err := s.part(ctx, model, job.Spot)
		s.at = job.Spot
		if err != nil {
			return err
		}
		return speakOf(ctx, model, part, job, say)
	}
	return speakOf(ctx, model, s, job, say)
}

func (d *desk) amend(ctx context.Context, model *captioner.Captioner, job order, tell func(report)) (err error) {
	var s *Subject
	if job.Paths == nil {
		if err := d.looking.Acquire(ctx, 1); err != nil {
			return err
		}
		defer d.looking.Release(1)
		if s, err = d.subject(job.Exhibit); err != nil {
			return mishapOf(err, Unreadable(job.Exhibit.Path, err))
		}
	}
	said, err := Teacher{model, job.Folders}.amend(ctx, s, job)
	tell(report{Passage: said})
	return err
}

func speakOf(ctx context.Context, model *captioner.Captioner, s *Subject, job order, say func(string)) (err error) {
	switch job.Verb {
	case read:
		_, err = s.Read(model, s.Scene.Read(ctx), say)
	case ask:
		_, err = s.Ask(ctx, model, job.Question, say)
	case describe:
		_, err = s.Describe(ctx, model, captioner.Request{Full: job.Full}, say)
	default:
		err = errors.ErrUnsupported
	}
	return err
}

func (d *desk) subject(shown exhibit) (s *Subject, err error) {
	if s = d.memory.subject(shown.ID); s != nil {
		return s, nil
	}
	if s, err = open(shown); err == nil {
		d.memory.keep(shown.ID, s)
	}
	return s, err
}

func open(shown exhibit) (*Subject, error) {
	if shown.Shot != nil {
		return SubjectOf(shown.Shot)
	}
	photo, err := picture.Open(shown.Path)
	return &Subject{Path: shown.Path, Picture: photo}, err
}

// SubjectOf decodes a shot that has no paths.
func SubjectOf(shot *screen.Shot) (s *Subject, err error) {
	s = &Subject{Path: Source(shot), Shot: shot}
	if shot.Pixels == nil {
		if s.Picture, err = picture.Read(bytes.NewReader(shot.Encoded)); err != nil {
			err = &mishap{Sentence: unreadableClipboard(err)}
		}
		return s, err
	}
	s.Picture = &picture.Picture{Image: shot.Pixels, Width: shot.Pixels.Rect.Dx(), Height: shot.Pixels.Rect.Dy()}
	return s, nil
}
