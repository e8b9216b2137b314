package view

import (
	"fmt"
	"strconv"

	"github.com/trellis/trellis/lib/result"
)

// steps is the number of updates that a figure's runs aimed at, or 0 if their length was given in epochs.
func steps(f *result.Figure) float64 {
	if len(f.Runs) == 0 {
		return 0
	}
	planned := 0.0
	for _, s := range f.Runs[0].Settings {
		switch {
		case s.Key == "epochs" && s.Value != "0":
			return 0
		case s.Key == "steps":
			planned, _ = strconv.ParseFloat(s.Value, 64) // It is 0 for anything but a number.
		}
	}
	return planned
}

// epochs is the mean number of passes that a figure's runs made.
func epochs(f *result.Figure) float64 {
	return meanOf(f, func(run result.Run) float64 {
		if len(run.Curve) == 0 {
			return 0
		}
		return float64(run.Curve[len(run.Curve)-1].Epoch)
	})
}

func meanOf(f *result.Figure, of func(result.Run) float64) float64 {
	total := 0.0
	for _, run := range f.Runs {
		total += of(run)
	}
	return total / float64(max(len(f.Runs), 1))
}

// shownAs is empty for 0, which stands for a measure that was not taken.
func shownAs(format func(float64) string, v float64) string {
	if v == 0 {
		return ""
	}
	return format(v)
}

// A machine is what two runs must share for their times to be compared.
type machine struct {
	hardware, device string
	threads          int
}

func machineOf(run result.Run) machine { return machine{run.Hardware, run.Device, run.Threads} }

func (m machine) String() string {
	text := distinct([]string{m.hardware, m.device}, ", ", func(s string) string { return s })
	switch {
	case m.threads == 1:
		return text + ", one thread"
	case m.threads > 1:
		return fmt.Sprintf("%s, %d threads", text, m.threads)
	}
	return text
}

// isTimed is false for a run of one thread without its processor time: such runs share their machine, so the clock says little.
func isTimed(run result.Run) bool {
	return run.Seconds > 0 && (run.Threads != 1 || run.ProcessorSeconds > 0)
}

// timedOn is the one machine whose times a table shows: that with the most timed runs.
func timedOn(t result.Table, o origin) (most machine) {
	runs := map[machine]int{}
	for _, f := range figuresOf(t, o) {
		for _, run := range f.Runs {
			if !isTimed(run) {
				continue
			}
			m := machineOf(run)
			runs[m]++
			if runs[m] > runs[most] {
				most = m
			}
		}
	}
	return most
}

// seconds is the mean time of those of a figure's runs that were timed on m, or 0 if none was.
func (m machine) seconds(f *result.Figure) float64 {
	var timed result.Figure
	for _, run := range f.Runs {
		if isTimed(run) && machineOf(run) == m {
			timed.Runs = append(timed.Runs, run)
		}
	}
	return meanOf(&timed, result.Run.Duration)
}

// timeNotes name the machine of each origin's times.
func timeNotes(t result.Table) (notes []string) {
	for _, o := range origins {
		m := timedOn(t, o)
		if m.hardware != "" {
			notes = append(notes, fmt.Sprintf("%s: times are shown only for runs on %s.", o.heading, m))
		}
	}
	return notes
}
