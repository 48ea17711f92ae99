package narrator

import (
	"context"
	"image"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"descry/app/internal/child"
	"descry/app/internal/settings"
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
	Play(context.Context, speech.Sound) error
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
	config  Config
	queue   *speech.Queue
	recital *recital
	// closing cancels all work, and working counts it.
	lifetime context.Context
	closing  context.CancelFunc
	working  sync.WaitGroup

	desk     child.Process[order, report]
	voice    distantVoice
	exhibits atomic.Uint64
	sought   atomic.Bool // permission to capture

	mutex sync.Mutex
	// job and watch are done unless they are under way.
	job, watch             context.Context
	cancelJob, cancelWatch context.CancelFunc
	attempt                *attempt
	rate                   speech.Rate
	locked                 bool
	asked                  bool     // a greeting would then be in the way
	shown, watched         *viewed  // the last picture, and the last that watching described
	unanswered             []string // paths that wait for a download
}

// New returns a narrator that does nothing until Start.
func New(config Config) *Narrator {
	n := &Narrator{config: config, rate: config.Settings.Rate}
	n.desk.Role, n.desk.Lost = deskRole, n.rewarm
	n.voice.booth.Role, n.voice.folders, n.voice.name = voiceRole, config.Store.Folders(), config.Settings.Voice
	n.job, n.cancelJob = context.WithCancel(context.Background())
	n.watch, n.cancelWatch = n.job, n.cancelJob
	n.cancelJob()
	n.lifetime, n.closing = context.WithCancel(context.Background())
	var once sync.Once
	n.recital = newRecital(config.Mouth, func(err error) { once.Do(func() { n.report(Trouble(err)) }) })
	n.queue = n.recital.queue
	config.Mouth.SetRate(n.rate)

	var progress StoreProgress
	var reporting sync.Mutex
	config.Store.Report = func(step models.Progress) {
		reporting.Lock()
		defer reporting.Unlock()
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

// Stop ends the speech, and the work on pictures.
func (n *Narrator) Stop() {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	n.cancelJob()
	n.recital.interrupt()
	n.config.View.Status(stopped)
}

// Repeat says the last result again.
func (n *Narrator) Repeat() { n.withLast(func(string) { n.recital.restart() }) }

// Pause stops the speech, or goes on from the start of the passage at which it was stopped.
func (n *Narrator) Pause() {
	n.withLast(func(string) {
		n.config.View.Status(map[bool]string{true: paused, false: resumed}[n.recital.togglePause()])
	})
}

// Skip moves forward or back through the last result, by passages.
func (n *Narrator) Skip(passages int) {
	n.withLast(func(string) {
		if !n.recital.skip(passages) {
			n.Announce(theEnd)
		}
	})
}

// Copy hands the last result to a clipboard.
func (n *Narrator) Copy(clipboard func(text string)) {
	n.withLast(func(text string) {
		clipboard(text)
		n.Announce(copied)
	})
}

// Last returns the last result, or as much of it as is ready.
func (n *Narrator) Last() string { return n.recital.text() }

func (n *Narrator) withLast(use func(string)) {
	if last := n.recital.text(); last == "" {
		n.Announce(nothingYet)
	} else {
		use(last)
	}
}

// Announce says something about the window itself, such as the name of the control with the focus.
func (n *Narrator) Announce(text string) {
	n.recital.interrupt()
	n.queue.Say(text)
}

// Tell gives some text as a result, so that it can be repeated, reviewed and copied.
func (n *Narrator) Tell(text string) {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	n.cancelJob()
	n.asked, n.shown = true, nil
	n.config.View.Show(nil, n.recital.add(text, true))
}

// Hint says something after what is already being said, unless the user has already begun.
func (n *Narrator) Hint(text string) {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	if !n.asked {
		n.queue.Append(text)
	}
}

// Review says that the window has come to the front, and then the last result.
func (n *Narrator) Review() {
	if n.recital.text() == "" {
		n.Announce(reviewing + " " + Invitation)
	} else {
		n.recital.restart(reviewing)
	}
}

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
	n.recital.interject(rateName(n.rate))
	if err := settings.Change(n.config.Store.Folders(), func(s *settings.Settings) { s.Rate = n.rate }); err != nil {
		n.Warn(Trouble(err))
	}
}
