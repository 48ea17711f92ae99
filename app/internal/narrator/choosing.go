package narrator

import (
	"context"

	"descry/app/internal/settings"
	"descry/models"
	"descry/models/onnx"
	"descry/speech"
)

// Settings returns those in force.
func (n *Narrator) Settings() settings.Settings { return *n.settings.Load() }

// Change applies a change at once, and stores it.
func (n *Narrator) Change(change func(*settings.Settings)) {
	n.changing.Lock()
	defer n.changing.Unlock()
	remembering := func(s *settings.Settings) {
		was := s.Model
		if change(s); !s.Uses(was) {
			s.FormerModel = was
		}
	}
	changed := n.Settings()
	remembering(&changed)
	n.adopt(changed)
	n.warnOf(settings.Change(n.config.Store.Folders(), remembering))
}

// Reset goes back to the defaults.
func (n *Narrator) Reset() {
	n.Change(func(s *settings.Settings) {
		reached := s.Milestones
		*s = settings.Defaults()
		s.Milestones = reached
	})
	n.Announce(wasReset)
}

// Reload applies what another program has stored.
func (n *Narrator) Reload() {
	n.changing.Lock()
	defer n.changing.Unlock()
	if stored, err := settings.Load(n.config.Store.Folders()); err != nil {
		n.Warn(Trouble(err))
	} else {
		n.adopt(stored)
	}
}

func (n *Narrator) adopt(is settings.Settings) {
	was := n.settings.Swap(&is)
	if was.Model != is.Model || was.Device != is.Device {
		n.mutex.Lock()
		n.cancelJob()
		n.attempt, n.asked = nil, true
		n.mutex.Unlock()
		n.desk.Close()
		n.load(false)
	}
	if was.Voice != is.Voice {
		n.working.Go(func() {
			if err := n.mouth.load(n.lifetime); err != nil && n.lifetime.Err() == nil {
				n.offer(err, Trouble(err))
			}
		})
	}
	if was.SelfVoice && !is.SelfVoice && !n.mouth.readerRuns() {
		n.Announce(controlsSilent)
	}
	if n.config.View.Adopt(); n.config.Adopted != nil {
		n.config.Adopted(*was, is)
	}
}

// ChangeRate moves the rate by some steps.
func (n *Narrator) ChangeRate(steps int) {
	rate := settings.Step(settings.Rates, n.Settings().Rate, steps)
	n.Change(func(s *settings.Settings) { s.Rate = rate })
	n.config.View.Status(rateName(rate))
	n.recital.interject(rateName(rate))
}

// Switch starts using the new model.
func (n *Narrator) Switch() {
	name := n.Training().Model
	n.Change(func(s *settings.Settings) { s.Use(name) })
	n.inform(switched(name))
}

// GoBack returns to the model that was in use before.
func (n *Narrator) GoBack() {
	former := n.Settings().Other(n.Settings().Model)
	n.Change(func(s *settings.Settings) { s.Use(former) })
	n.inform(WentBack(former))
}

// Offers are the values that some settings can take on this machine.
type Offers struct{ Voices, Models, Devices []string }

// Offers may take a moment, since it asks the system for its voices.
func (n *Narrator) Offers(ctx context.Context) Offers {
	offers := Offers{Voices: []string{models.DefaultVoice}, Models: []string{models.DefaultCaptioner}}
	names, _ := n.config.Store.List() // The check-up says why, if this fails.
	for _, name := range names {
		switch installed, err := n.config.Store.Find(name); {
		case err != nil || name == models.DefaultVoice || name == models.DefaultCaptioner:
		case installed.Role == models.Voice:
			offers.Voices = append(offers.Voices, name)
		case installed.Role == models.Captioner:
			offers.Models = append(offers.Models, name)
		}
	}
	offers.Voices, offers.Devices = append(offers.Voices, speech.SystemVoices(ctx)...), []string{string(onnx.Auto), string(onnx.CPU), string(onnx.WebGPU)}
	return offers
}
