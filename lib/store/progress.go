package store

import (
	"fmt"
	"io"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/trellis/trellis/lib/notebook"
	"github.com/trellis/trellis/lib/result"
	"github.com/trellis/trellis/lib/view"
)

// progress shows a run under way: as a live curve in a notebook, and elsewhere as a line for each epoch,
// with a bar under them on a terminal.
type progress struct {
	log   io.Writer
	run   result.Run
	live  func(view.View)
	bar   *progressbar.ProgressBar
	drawn time.Time

	// The time left is judged from the end of the first step, which includes compiling.
	since       time.Time
	first, done float64
}

const barLength = 1000

func corpusLabel(run result.Run) string {
	if run.Synthetic {
		return run.Corpus + " (synthetic)"
	}
	return run.Corpus
}

func newProgress(log io.Writer, run result.Run, resumed bool) *progress {
	p := &progress{log: log, run: run}
	verb := "Training"
	if resumed {
		verb = "Resuming"
	}
	fmt.Fprintf(log, "%s %s on %s, task %s, %s profile, seed %d, device %s\n", verb, run.Name, corpusLabel(run), run.Task, run.Profile, run.Seed, run.Device)
	if notebook.Active() {
		p.live = notebook.Live()
		return p
	}
	for _, note := range run.Notes {
		fmt.Fprintln(log, " ", note)
	}
	if file, ok := log.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		p.bar = progressbar.NewOptions(barLength, progressbar.OptionSetWriter(log), progressbar.OptionSetWidth(30),
			progressbar.OptionThrottle(200*time.Millisecond), progressbar.OptionSetPredictTime(false),
			progressbar.OptionSetElapsedTime(false), progressbar.OptionShowDescriptionAtLineEnd())
	}
	return p
}

func (p *progress) left() string {
	if p.done == p.first {
		return "starting"
	}
	left := time.Duration(float64(time.Since(p.since)) * (1 - p.done) / (p.done - p.first))
	return fmt.Sprintf("about %s left", left.Round(time.Second))
}

// A Watcher is a log that also hears, after each step, the share of the run that is done.
type Watcher interface {
	io.Writer
	Watch(done float64)
}

func (p *progress) step(done float64) {
	if watcher, ok := p.log.(Watcher); ok {
		watcher.Watch(done)
	}
	if p.done = done; p.since.IsZero() {
		p.since, p.first = time.Now(), done
	}
	if p.bar != nil {
		p.bar.Describe(p.left())
		_ = p.bar.Set(int(done * barLength)) // Training goes on whether or not the terminal does.
	}
}

func (p *progress) epoch(curve []result.Point) {
	p.run.Curve = curve
	if p.live != nil {
		if time.Since(p.drawn) > 2*time.Second {
			p.live(view.Curves(p.run))
			p.drawn = time.Now()
		}
		return
	}
	if p.bar != nil {
		_ = p.bar.Clear()
	}
	last := curve[len(curve)-1]
	fmt.Fprintf(p.log, "  epoch %2d  loss %.4f  dev %6.2f  %3.0f%% done, %s\n", last.Epoch, last.Loss, last.Dev, 100*p.done, p.left())
}

func (p *progress) end() {
	if p.bar != nil {
		_ = p.bar.Clear()
	}
	if p.live != nil && len(p.run.Curve) > 0 {
		p.live(view.Curves(p.run))
	}
}
