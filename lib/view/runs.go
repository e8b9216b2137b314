package view

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/trellis/trellis/lib/metric"
	"github.com/trellis/trellis/lib/result"
)

// Curves draws the dev score and the training loss of runs, by epoch. It takes runs that are still going, too.
func Curves(runs ...result.Run) View {
	if len(runs) == 0 {
		return failf("view.Curves: no runs")
	}
	var dev, loss []Series
	var hasDev, hasEpochs bool
	for i, name := range RunNames(runs) {
		var epochs, scores, losses []float64
		for _, p := range runs[i].Curve {
			epochs, scores, losses = append(epochs, float64(p.Epoch)), append(scores, p.Dev), append(losses, p.Loss)
			hasDev, hasEpochs = hasDev || p.Dev != 0, true
		}
		dev, loss = append(dev, Series{name, scores, epochs}), append(loss, Series{name, losses, epochs})
	}
	if !hasEpochs {
		return note("No epoch has ended yet.")
	}
	subject := " on " + distinct(runs, ", ", corpusOf)
	if len(runs) == 1 {
		subject = ": " + RunNames(runs)[0] + subject
	}
	lossChart := Lines("Training loss a token", "epoch", loss...)
	if !hasDev {
		return lossChart
	}
	return Stack(Lines("Dev "+measureOf(runs)+subject, "epoch", dev...), lossChart)
}

// Compare sets runs side by side: a table of their scores and costs, a chart of the scores, and their curves.
func Compare(runs ...result.Run) View {
	if len(runs) == 0 {
		return failf("view.Compare: no runs")
	}
	return Stack(comparison(runs).view(), note(strings.Join(comparisonNotes(runs), " ")), scoreChart(runs), Curves(runs...))
}

// scoreChart shows the test scores, or else the dev scores. A run has the look of its curve.
func scoreChart(runs []result.Run) View {
	split, scores := "Test", make([]float64, len(runs))
	for i, run := range runs {
		scores[i] = mainScore(run.Test)
	}
	if !slices.ContainsFunc(scores, finite) {
		split = "Dev"
		for i, run := range runs {
			scores[i] = mainScore(run.Dev)
		}
	}
	chart := dotChart{title: split + " " + measureOf(runs) + " on " + distinct(runs, ", ", corpusOf), rows: RunNames(runs), ownRows: true}
	chart.alt = describeRows(chart.rows, []Series{{Values: scores}}, score)
	for i := range runs {
		values := slices.Repeat([]float64{math.NaN()}, len(runs))
		values[i] = scores[i]
		chart.series = append(chart.series, Series{Name: split + " " + measureOf(runs), Values: values})
	}
	return chart.view()
}

// WriteComparison writes the table of Compare as plain text.
func WriteComparison(w io.Writer, runs ...result.Run) error {
	if len(runs) == 0 {
		return fmt.Errorf("no runs to compare")
	}
	lines := []string{comparison(runs).String(), ""}
	for _, n := range comparisonNotes(runs) {
		lines = append(lines, oneLine(n))
	}
	_, err := fmt.Fprintln(w, strings.Join(lines, "\n"))
	return err
}

// comparison has a row a run. The best scores are strong, provided that the runs share their corpus and task.
func comparison(runs []result.Run) grid {
	measure := measureOf(runs)
	alike := !slices.ContainsFunc(runs, func(r result.Run) bool { return r.Corpus != runs[0].Corpus || r.Task != runs[0].Task })
	g := grid{Header: cells("Model", "Test "+measure, "Dev "+measure, "Best epoch", "Time", "Tokens/s", "Device")}
	if !alike {
		g.Header = append(g.Header, cell{Text: "Corpus"})
	}
	scoreCell := func(run result.Run, of func(result.Run) metric.Scores) cell {
		if of(run).Measure == "" {
			return cell{Text: missing}
		}
		beaten := slices.ContainsFunc(runs, func(other result.Run) bool { return of(other).Main() > of(run).Main() })
		return cell{Text: score(of(run).Main()), Strong: alike && len(runs) > 1 && !beaten}
	}
	for i, name := range RunNames(runs) {
		run := runs[i]
		row := append([]cell{
			{Text: name},
			scoreCell(run, func(r result.Run) metric.Scores { return r.Test }),
			scoreCell(run, func(r result.Run) metric.Scores { return r.Dev }),
		}, cells(fmt.Sprint(run.BestEpoch), duration(run.Seconds), grouped(run.TrainTokensPerSecond), run.Device)...)
		if !alike {
			row = append(row, cell{Text: corpusOf(run)})
		}
		g.Rows = append(g.Rows, row)
	}
	return g
}

func comparisonNotes(runs []result.Run) []string {
	notes := []string{"Corpus: " + distinct(runs, ", ", corpusOf) + "."}
	if profiles := distinct(runs, ", ", func(r result.Run) string { return r.Profile }); profiles != "" {
		notes[0] += " Profile: " + profiles + "."
	}
	if hardware := distinct(runs, "; ", func(r result.Run) string { return r.Hardware }); hardware != "" {
		notes[0] += " Hardware: " + hardware + "."
	}
	if slices.ContainsFunc(runs, func(r result.Run) bool { return r.Synthetic }) {
		notes = append(notes, syntheticWarning)
	}
	return notes
}

const syntheticWarning = "A synthetic corpus is drawn from a grammar: its scores say nothing about real text."

// RunNames gives each run a legend that no other has. Runs of one name are told apart by their profiles, corpora, tasks
// and seeds, as far as that takes, and else by their places.
func RunNames(runs []result.Run) []string {
	distinctions := []func(i int) string{
		func(i int) string { return runs[i].Profile },
		func(i int) string { return runs[i].Corpus },
		func(i int) string { return string(runs[i].Task) },
		func(i int) string { return fmt.Sprint("seed ", runs[i].Seed) },
		func(i int) string { return fmt.Sprint(i + 1) },
	}
	names := make([]string, len(runs))
	for i, run := range runs {
		names[i] = cmp.Or(run.Name, run.Preset, "run")
	}
	for _, distinction := range distinctions {
		before := slices.Clone(names)
		for i := range runs {
			for j := range runs {
				if before[j] == before[i] && distinction(j) != distinction(i) && distinction(i) != "" {
					names[i] = before[i] + " (" + distinction(i) + ")"
				}
			}
		}
	}
	return names
}

func corpusOf(run result.Run) string { return corpusLabel(run.Corpus, run.Synthetic) }

func corpusLabel(name string, synthetic bool) string {
	name = cmp.Or(name, "an unnamed corpus")
	if synthetic {
		return name + " (synthetic)"
	}
	return name
}

func measureOf(runs []result.Run) string {
	return cmp.Or(distinct(runs, " or ", func(r result.Run) string { return string(cmp.Or(r.Test.Measure, r.Dev.Measure)) }), "score")
}

// mainScore is NaN for a split that was not scored.
func mainScore(s metric.Scores) float64 {
	if s.Measure == "" {
		return math.NaN()
	}
	return s.Main()
}
