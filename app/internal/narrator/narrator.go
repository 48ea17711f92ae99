package narrator

import (
	"cmp"
	"context"
	"image"
	"sync"
	"sync/atomic"
	"time"

	"descry/app/internal/child"
	"descry/app/internal/history"
	"descry/app/internal/settings"
	"descry/models"
	"descry/speech"
)

// View is a window. Its methods are called from any goroutine, and must not block.
type View interface {
	// Show replaces the picture, which may be nil, and the text.
	Show(picture image.Image, text string)
	Status(text string)
	Offer(Download)
	// Listed says that the history, a folder's list, what has been learned or the training has changed.
	Listed()
	// Adopt says that the settings have changed.
	Adopt()
	// Flash shows text over other programs. Unflash hides it at once, and reports whether it was showing.
	Flash(text string)
	Unflash() bool
}

// Config is what a Narrator works with.
type Config struct {
	Store    *models.Store
	Settings settings.Settings
	// Device, if set, is used in place of that in the settings.
	Device string
	View   View
	// Reader may be nil. Output, if set, speaks in place of every voice.
	Reader ScreenReader
	Output speech.Output
	// Adopted, if set, is told of each change to the settings.
	Adopted func(was, is settings.Settings)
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

	desk       child.Process[order, report]
	mouth      mouth
	coach      coach
	history    *history.Store
	precedence precedence
	settings   atomic.Pointer[settings.Settings]
	changing   sync.Mutex
	exhibits   atomic.Uint64
	sought     atomic.Bool // permission to capture

	mutex sync.Mutex
	// job and watch are done unless they are under way.
	job, watch             context.Context
	cancelJob, cancelWatch context.CancelFunc
	attempt                *attempt
	batch                  *batch
	// download is done unless the user has agreed to one, and not paused it.
	download       context.Context
	pauseDownload  context.CancelFunc
	locked         bool
	asked          bool     // a greeting would then be in the way
	shown, watched *viewed  // the last picture, and the last that watching described
	unanswered     []string // paths that wait for a download
}

// New returns a narrator that does nothing until Start.
func New(config Config) *Narrator {
	n := &Narrator{config: config, history: history.New(config.Store.Folders())}
	n.settings.Store(&config.Settings)
	n.desk.Role, n.desk.Lost, n.coach.gym.Role = deskRole, n.rewarm, gymRole
	n.mouth.booth.Role, n.mouth.reader, n.mouth.folders, n.mouth.settings = voiceRole, config.Reader, config.Store.Folders(), n.Settings
	n.job, n.cancelJob = context.WithCancel(context.Background())
	n.watch, n.cancelWatch, n.download, n.pauseDownload = n.job, n.cancelJob, n.job, n.cancelJob
	n.cancelJob()
	n.lifetime, n.closing = context.WithCancel(context.Background())
	var once sync.Once
	n.recital = newRecital(cmp.Or[speech.Output](config.Output, &n.mouth), func(err error) { once.Do(func() { n.report(Trouble(err)) }) })
	n.queue = n.recital.queue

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
	chosen := n.Settings()
	greeting := map[bool]string{true: starting, false: welcome}[chosen.Welcomed]
	n.config.View.Status(greeting)
	n.queue.Say(greeting)
	if mayDownload = mayDownload || chosen.Downloading; mayDownload {
		n.agree()
	}
	n.load(mayDownload)
	n.working.Go(func() {
		n.warnOf(n.history.Open())
		n.config.View.Listed()
		n.resume()
	})
	if len(paths) > 0 {
		n.Describe(paths)
	}
}

// Stop ends the speech, and all work but a folder's. It reports whether there was any.
func (n *Narrator) Stop() (wasBusy bool) {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	wasBusy = n.job.Err() == nil || !n.queue.Idle()
	n.config.View.Unflash()
	n.cancelJob()
	n.recital.interrupt()
	n.config.View.Status(stopped)
	return wasBusy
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
		n.Announce(Copied)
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

// Echo says what a screen reader would of the window's controls, unless one is running or the user has turned that off.
func (n *Narrator) Echo(text string) {
	if n.Settings().SelfVoice && !n.mouth.readerRuns() {
		n.Announce(text)
	}
}

// Announce says something that is not a result, in place of what is being said.
func (n *Narrator) Announce(text string) {
	n.recital.interrupt()
	n.queue.Say(text)
}

// inform shows and announces some text.
func (n *Narrator) inform(text string) {
	n.config.View.Status(text)
	n.Announce(text)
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
