package narrator

import (
	"context"
	"image"
	"slices"
	"strings"
	"sync"
	"time"

	"descry/app/internal/settings"
	"descry/app/internal/sources"
	"descry/captioner"
	"descry/models"
	"descry/speech"
)

// View is a window. Its methods are called from any goroutine, and must not block.
type View interface {
	// Show replaces the picture, which may be nil, and the text.
	Show(picture image.Image, text string)
	Status(text string)
	OfferDownload(offered bool)
}

// Mouth is an output whose voice and rate can change, such as a speech.Speaker.
type Mouth interface {
	speech.Output
	SetVoice(speech.Voice)
	SetRate(speech.Rate)
}

// Config is what a Narrator works with.
type Config struct {
	Store    *models.Store
	Settings settings.Settings
	Device   string
	View     View
	Mouth    Mouth
	// Log gets a line for the device chosen, and for each fault.
	Log func(line string)
}

// Narrator serves a window. Every request returns at once, and ends in a result
// or a spoken reason. The newest request wins.
type Narrator struct {
	config Config
	queue  *speech.Queue
	// closing cancels all work, and working counts it.
	lifetime context.Context
	closing  context.CancelFunc
	working  sync.WaitGroup

	mutex      sync.Mutex
	cancelJob  context.CancelFunc
	attempt    *attempt
	voice      speech.Voice
	rate       speech.Rate
	asked      bool     // a greeting would then be in the way
	last       string   // for Repeat and Copy
	unanswered []string // paths that wait for a download
}

// New returns a narrator that does nothing until Start.
func New(config Config) *Narrator {
	n := &Narrator{config: config, cancelJob: func() {}, rate: config.Settings.Rate}
	n.lifetime, n.closing = context.WithCancel(context.Background())
	var once sync.Once
	n.queue = speech.NewQueue(config.Mouth, func(err error) { once.Do(func() { n.report(Trouble(err)) }) })
	config.Mouth.SetRate(n.rate)

	var progress StoreProgress
	config.Store.Report = func(step models.Progress) {
		if said := progress.Next(step, time.Now()); said != "" {
			config.View.Status(said)
			n.queue.Aside(said)
		}
	}
	return n
}

// Start loads the models, and describes any paths. It downloads only if the user has already agreed.
func (n *Narrator) Start(paths []string, mayDownload bool) {
	n.config.View.Status(starting)
	n.queue.Say(starting)
	n.load(mayDownload)
	if len(paths) > 0 {
		n.Describe(paths)
	}
}

// Describe drops what was being done and said, and describes files and folders.
func (n *Narrator) Describe(paths []string) {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	n.cancelJob()
	if len(paths) == 0 {
		n.queue.Say(nothingGiven)
		return
	}
	n.queue.Stop()
	var ctx context.Context
	ctx, n.cancelJob = context.WithCancel(n.lifetime)
	n.asked, n.unanswered = true, nil
	n.working.Go(func() { n.describe(ctx, paths) })
}

func (n *Narrator) describe(ctx context.Context, paths []string) {
	all := sources.Expand(ctx, paths)
	for i, source := range all {
		photo, err := source.Open(strings.NewReader(""))
		var shown image.Image
		var result Result
		if err == nil {
			if shown = photo.Image; i == 0 {
				n.unlessCancelled(ctx, func() { n.config.View.Show(shown, looking) })
			}
			model := n.awaitModel(ctx)
			if model == nil {
				n.unlessCancelled(ctx, func() { n.unanswered = paths })
				return
			}
			result, err = Describe(ctx, model, Subject{Path: source.Path, Picture: photo, OneOfMany: len(all) > 1}, captioner.Request{})
		}
		if err != nil {
			result.Speech = Unreadable(source.Path, err)
		}
		// The next picture is worked on meanwhile, but not shown until this one has been heard.
		if i > 0 && n.queue.Wait(ctx) != nil || ctx.Err() != nil {
			return
		}
		n.unlessCancelled(ctx, func() {
			n.last = result.Speech
			n.config.View.Show(shown, result.Speech)
			n.config.View.Status(position(source.Path, i+1, len(all)))
			n.queue.Say(result.Speech)
		})
	}
}

// unlessCancelled runs act under the lock, so that a stale job can never speak over a newer one.
func (n *Narrator) unlessCancelled(ctx context.Context, act func()) {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	if ctx.Err() == nil {
		act()
	}
}

// Stop ends the speech, and the work on pictures.
func (n *Narrator) Stop() {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	n.cancelJob()
	n.queue.Stop()
	n.config.View.Status(stopped)
}

// Repeat says the last result again.
func (n *Narrator) Repeat() { n.withLast(n.queue.Say) }

// Copy hands the last result to a clipboard.
func (n *Narrator) Copy(clipboard func(text string)) {
	n.withLast(func(text string) {
		clipboard(text)
		n.queue.Say(copied)
	})
}

func (n *Narrator) withLast(use func(string)) {
	n.mutex.Lock()
	last := n.last
	n.mutex.Unlock()
	if last == "" {
		n.queue.Say(nothingYet)
	} else {
		use(last)
	}
}

// Announce says something about the window itself, such as the name of the control with the focus.
func (n *Narrator) Announce(text string) { n.queue.Say(text) }

// Warn shows, logs and says a fault, after what is already being said.
func (n *Narrator) Warn(text string) {
	n.report(text)
	n.queue.Append(text)
}

func (n *Narrator) report(text string) {
	n.config.View.Status(text)
	n.config.Log(text)
}

var rates = []speech.Rate{speech.SlowestRate, 0.75, speech.NormalRate, 1.25, 1.5, 1.75, 2, 2.5, 3, 3.5, 4, 5, speech.FastestRate}

// ChangeRate moves the rate by some steps, and stores it.
func (n *Narrator) ChangeRate(steps int) {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	at, _ := slices.BinarySearch(rates, n.rate)
	n.rate = rates[max(0, min(len(rates)-1, at+steps))]
	n.config.Mouth.SetRate(n.rate)
	n.config.View.Status(rateName(n.rate))
	n.queue.Say(rateName(n.rate))
	if err := settings.Change(n.config.Store.Folders(), func(s *settings.Settings) { s.Rate = n.rate }); err != nil {
		n.Warn(Trouble(err))
	}
}
