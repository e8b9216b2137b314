package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/trellis/trellis/data"
	"github.com/trellis/trellis/internal/cache"
	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/view"
)

// A parsing is one preset beside SuPar, both trained on every fourth tree of a treebank and scored on its dev set.
// A second preset, which has no peer, is trained on all the trees, and only its parsing is timed.
type parsing struct {
	Preset        string    `json:"preset"`
	Settings      string    `json:"settings"`
	Corpus        string    `json:"corpus"`
	DataHash      string    `json:"data_hash"`
	Device        string    `json:"device"`
	Tokens        int       `json:"tokens"` // in an epoch
	Ours          []round   `json:"ours"`
	Theirs        []round   `json:"theirs"`
	Other         string    `json:"other_preset"`
	OtherSettings string    `json:"other_settings"`
	OtherRates    []float64 `json:"other_sentences_per_s"`

	task   corpus.Task
	format corpus.Format
	score  string
}

// The sizes of bench/peers/parsers.py.
const (
	spanSizes     = "vectors=glove tags=gold characters=none features=none layers=2 hidden=200 top=200 batch=1000 tag-embedding=100"
	biaffineSizes = spanSizes + " label-size=100"
)

func (b *bench) dependency(ctx context.Context) (view.Section, error) {
	b.Dependency = &parsing{
		Preset: "biaffine", Settings: biaffineSizes, Other: "chen2014", OtherSettings: "vectors=glove steps=300",
		Corpus: "ewt", task: corpus.Dependency, format: corpus.CoNLLU, score: "LAS",
	}
	return b.parsers(ctx, b.Dependency)
}

func (b *bench) constituency(ctx context.Context) (view.Section, error) {
	b.Constituency = &parsing{
		Preset: "span-crf", Settings: spanSizes, Other: "durrett2015", OtherSettings: "vectors=glove steps=20",
		Corpus: "gum", task: corpus.Constituency, format: corpus.Brackets, score: "F1",
	}
	return b.parsers(ctx, b.Constituency)
}

func (b *bench) parsers(ctx context.Context, p *parsing) (section view.Section, err error) {
	c, err := data.Load(ctx, p.Corpus, p.task, os.Stderr)
	if err != nil {
		return section, err
	}
	vectors, err := data.Vectors(ctx, "glove", os.Stderr)
	if err != nil {
		return section, err
	}
	epochs := strconv.Itoa(b.epochs)
	p.Settings, p.DataHash = p.Settings+" epochs="+epochs, c.Hash()
	for _, s := range slices.Concat(c.Train, c.Dev) { // Subtypes are not scored, so neither side learns them.
		for i := range s.Relations {
			s.Relations[i], _, _ = strings.Cut(s.Relations[i], ":")
		}
	}
	var quarter []corpus.Sentence
	for four := range slices.Chunk(c.Train, 4) {
		quarter, p.Tokens = append(quarter, four[0]), p.Tokens+len(four[0].Words)
	}
	all, some, dev := filepath.Join(b.scratch, "all"), filepath.Join(b.scratch, "some"), filepath.Join(b.scratch, "dev")
	for path, trees := range map[string][]corpus.Sentence{all: c.Train, some: quarter, dev: c.Dev} {
		if err := cache.Write(path, func(w io.Writer) error { return corpus.Write(w, p.format, p.task, trees) }); err != nil {
			return section, err
		}
	}
	for range b.Rounds {
		ours, run, err := b.train(ctx, p.Preset, p.Settings, "--task", string(p.task), "--train", some, "--dev", dev)
		if err != nil {
			return section, err
		}
		p.Device, ours.Score = run.Device, run.Dev.Main()
		if ours.Sentences, err = b.predictionRate(c.Dev); err != nil {
			return section, err
		}
		theirs, err := b.runPeer(ctx, "parsers.py", string(p.task), some, dev, vectors, epochs)
		if err := cmp.Or(err, sameAccuracy(ours, theirs)); err != nil {
			return section, err
		}
		p.Ours, p.Theirs = append(p.Ours, ours), append(p.Theirs, theirs)
	}
	// The other's speed hardly depends on its weights, so a few steps do.
	if _, _, err := b.train(ctx, p.Other, p.OtherSettings, "--task", string(p.task), "--train", all, "--dev", dev); err != nil {
		return section, err
	}
	for range b.Rounds {
		rate, err := b.predictionRate(c.Dev)
		if err != nil {
			return section, err
		}
		p.OtherRates = append(p.OtherRates, rate)
	}
	return p.section(b.epochs), nil
}

func (p *parsing) section(epochs int) view.Section {
	row := func(name string, decimals int, figure func(round) float64) []string {
		return beside(name, decimals, figure, p.Ours, p.Theirs)
	}
	rate := func(r round) float64 { return r.stepRate(p.Tokens) }
	return view.Section{Title: fmt.Sprintf("%s on a quarter of %s, %d epochs, device %s", p.Preset, p.Corpus, epochs, p.Device), Views: []view.View{
		view.Grid([]string{"", "Trellis", "SuPar", "ratio"}, [][]string{
			row("tokens a second, compiling included", 0, rate),
			row("the same, with our dev scoring and checkpoints", 0, func(r round) float64 { return r.rate(p.Tokens) }),
			row("the same, after the first epoch", 0, func(r round) float64 { return r.steadyRate(p.Tokens) }),
			row("sentences parsed a second", 0, func(r round) float64 { return r.Sentences }),
			row("peak memory, MB", 0, func(r round) float64 { return r.Megabytes }),
			row("dev "+p.score, 2, func(r round) float64 { return r.Score }),
			{p.Other + ": sentences tagged and parsed a second", fmt.Sprintf("%.0f", median(p.OtherRates, itself)), "", ""},
		}),
		view.Bars("Tokens trained a second", []string{"Trellis", "SuPar"}, view.Series{Name: "tokens", Values: []float64{median(p.Ours, rate), median(p.Theirs, rate)}}),
	}}
}
