package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/view"
)

// A race is one preset and its peers on the same files, each with seed 1, for a number of epochs that is fixed beforehand.
// The test set is scored once, at the end, and decides nothing.
type race struct {
	Preset   string `json:"preset"`
	Settings string `json:"settings"`
	Corpus   string `json:"corpus"`
	DataHash string `json:"data_hash"`
	Epochs   int    `json:"epochs"`
	Tokens   int    `json:"tokens"` // in an epoch
	Sides    []side `json:"sides"`

	// Another preset, which has no peer. Only its predictions are timed.
	Other         string    `json:"other_preset,omitzero"`
	OtherSettings string    `json:"other_settings,omitzero"`
	OtherRates    []float64 `json:"other_sentences_per_s,omitzero"`
}

// A side is one program, run in one way.
type side struct {
	Name   string  `json:"name"`
	Peer   bool    `json:"peer"`
	Rounds []round `json:"rounds"`

	run func(context.Context) (round, error)
}

// A round is what one side did in its turn. A figure that a side does not have is 0.
type round struct {
	Commit     string `json:"commit,omitzero"`
	Device     string `json:"device,omitzero"`
	Parameters int    `json:"parameters,omitzero"`

	StepRate         float64   `json:"step_tokens_per_s,omitzero"`  // over the steps alone, compiling included
	EpochSeconds     []float64 `json:"epoch_seconds,omitzero"`      // with scoring the dev set, and our checkpoints
	FirstStepSeconds float64   `json:"first_step_seconds,omitzero"` // from the command
	TrainedSeconds   float64   `json:"trained_seconds"`             // from the command to the end of the last epoch
	Seconds          float64   `json:"seconds"`                     // of the whole process, whose last tasks differ between sides
	Megabytes        float64   `json:"megabytes"`
	Score            float64   `json:"score"`

	Sentences      float64 `json:"sentences_per_s,omitzero"`       // predicted from their words, in memory
	CodedSentences float64 `json:"coded_sentences_per_s,omitzero"` // the same, where a peer starts from batches of numbers
	LoadSeconds    float64 `json:"load_seconds,omitzero"`          // of "trellis predict" on one sentence
	PredictSeconds float64 `json:"predict_seconds,omitzero"`       // and on the test file
}

// The files of a race hold the sentences of its corpus.
type files struct {
	*corpus.Corpus
	train, dev, test string
	one              string // the first test sentence
}

// thin keeps every nth sentence.
func thin(sentences []corpus.Sentence, n int) (kept []corpus.Sentence) {
	for i := 0; i < len(sentences); i += n {
		kept = append(kept, sentences[i])
	}
	return kept
}

func tokens(sentences []corpus.Sentence) (count int) {
	for _, s := range sentences {
		count += len(s.Words)
	}
	return count
}

// writeFiles thins the corpus as -every asks, and writes it.
func (b *bench) writeFiles(c *corpus.Corpus, write func(name string, sentences []corpus.Sentence) (string, error)) (files, error) {
	c.Train = thin(c.Train, b.every)
	c.Dev = thin(c.Dev, b.every)
	c.Test = thin(c.Test, b.every)
	train, trainErr := write("train", c.Train)
	dev, devErr := write("dev", c.Dev)
	test, testErr := write("test", c.Test)
	one, oneErr := write("one", c.Test[:1])
	return files{c, train, dev, test, one}, errors.Join(trainErr, devErr, testErr, oneErr)
}

// runRace lets the sides take turns, and saves the record after each.
func (b *bench) runRace(ctx context.Context, r *race, f files) error {
	r.Corpus = f.Name
	r.DataHash = f.Hash()
	r.Tokens = tokens(f.Train)
	for range b.rounds {
		for i := range r.Sides {
			s := &r.Sides[i]
			figures, err := s.run(ctx)
			if err != nil {
				return fmt.Errorf("%s: %w", s.Name, err)
			}
			s.Rounds = append(s.Rounds, figures)
			if err := b.save(); err != nil {
				return err
			}
		}
	}
	return nil
}

var errLessAccurate = errors.New("our model is over a point less accurate, so its speed says nothing")

func score(r round) float64 { return r.Score }

func (r *race) checkAccuracy() error {
	ours := median(r.ours().Rounds, score)
	for _, s := range r.Sides {
		if theirs := median(s.Rounds, score); s.Peer && ours < theirs-1 {
			return fmt.Errorf("%w: it scores %.2f, and %s %.2f", errLessAccurate, ours, s.Name, theirs)
		}
	}
	return nil
}

// ours is the side that the others are compared with.
func (r *race) ours() side {
	for _, s := range r.Sides {
		if s.Name == ourName {
			return s
		}
	}
	panic("a race without " + ourName)
}

// row has each side's median, and in brackets ours over it.
func (r *race) row(name string, decimals int, figure func(round) float64) []string {
	ours := median(r.ours().Rounds, figure)
	row := []string{name}
	for _, s := range r.Sides {
		switch theirs := median(s.Rounds, figure); {
		case theirs == 0:
			row = append(row, "")
		case s.Name == ourName:
			row = append(row, fmt.Sprintf("%.*f", decimals, ours))
		default:
			row = append(row, fmt.Sprintf("%.*f (%.2f)", decimals, theirs, ours/theirs))
		}
	}
	return row
}

// epochRate is the tokens a second over whole epochs.
func (r *race) epochRate(figures round) float64 {
	seconds := 0.0
	for _, epoch := range figures.EpochSeconds {
		seconds += epoch
	}
	if seconds == 0 {
		return 0
	}
	return float64(r.Tokens*len(figures.EpochSeconds)) / seconds
}

func (r *race) section() view.Section {
	trained := func(r round) float64 { return r.TrainedSeconds }
	rows := [][]string{
		r.row("tokens trained a second, steps alone", 0, func(r round) float64 { return r.StepRate }),
		r.row("the same, with scoring the dev set", 0, r.epochRate),
		r.row("seconds from command to first step", 2, func(r round) float64 { return r.FirstStepSeconds }),
		r.row("seconds from command to end of training", 1, trained),
		r.row("sentences predicted a second", 0, func(r round) float64 { return r.Sentences }),
		r.row("the same, peers from ready batches", 0, func(r round) float64 { return r.CodedSentences }),
		r.row("seconds to load and predict one sentence", 2, func(r round) float64 { return r.LoadSeconds }),
		r.row("seconds to load and predict the test file", 2, func(r round) float64 { return r.PredictSeconds }),
		r.row("peak memory, MB", 0, func(r round) float64 { return r.Megabytes }),
		r.row("parameters", 0, func(r round) float64 { return float64(r.Parameters) }),
		r.row("test score", 2, score),
	}
	var names []string
	bars := view.Series{Name: "seconds"}
	for _, s := range r.Sides {
		names = append(names, s.Name)
		bars.Values = append(bars.Values, median(s.Rounds, trained))
	}
	title := fmt.Sprintf("%s on %d tokens of %s, %d epochs", r.Preset, r.Tokens, r.Corpus, r.Epochs)
	if len(r.OtherRates) > 0 {
		title += fmt.Sprintf("; %s tags and parses %.0f sentences a second", r.Other, median(r.OtherRates, itself))
	}
	return view.Section{Title: title, Views: []view.View{
		view.Grid(append([]string{""}, names...), rows),
		view.Bars("Seconds from command to end of training", names, bars),
	}}
}
