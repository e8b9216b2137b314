package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/trellis/trellis/data"
	"github.com/trellis/trellis/internal/cache"
	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/view"
)

// A training is one preset and its peers on CoNLL-2000, each with seed 1, in a race to an F1 on the test set.
type training struct {
	Preset   string  `json:"preset"`
	Settings string  `json:"settings"`
	DataHash string  `json:"data_hash"`
	Device   string  `json:"device"`
	Goal     float64 `json:"goal"`
	Tokens   int     `json:"tokens"` // in an epoch
	Ours     []round `json:"ours"`
	Peers    []rival `json:"peers"`
}

// A rival is one way to run a peer's script.
type rival struct {
	Name   string  `json:"name"`
	Rounds []round `json:"rounds"`

	script string
	args   []string // after the training and test files
}

// writeChunks writes sentences as the peers read them, that many times over.
func (b *bench) writeChunks(name string, sentences []corpus.Sentence, times int) (path string, err error) {
	var text strings.Builder
	for _, s := range sentences {
		for i, tag := range corpus.IOB2.Tags(s.Chunks, len(s.Words)) {
			fmt.Fprintln(&text, s.Words[i], s.POS[i], tag)
		}
		text.WriteString("\n")
	}
	path = filepath.Join(b.scratch, name)
	return path, cache.Write(path, func(w io.Writer) (err error) {
		for i := 0; i < times && err == nil; i++ {
			_, err = io.WriteString(w, text.String())
		}
		return err
	})
}

func tokens(sentences []corpus.Sentence) (count int) {
	for _, s := range sentences {
		count += len(s.Words)
	}
	return count
}

// mostEpochs is where a side that does not reach its goal gives up.
const mostEpochs = 12

// reach trains for the fewest epochs, from that many, that reach the goal. Our rate falls to 0 over a run,
// so each number of epochs is a run of its own.
func (b *bench) reach(ctx context.Context, t *training, from int) (round, error) {
	for epochs := from; epochs <= mostEpochs; epochs++ {
		r, run, err := b.train(ctx, t.Preset, t.Settings+" epochs="+strconv.Itoa(epochs), "--data", "conll2000")
		if r.Score, t.Device = run.Test.F1, run.Device; err != nil || r.Score >= t.Goal {
			return r, err
		}
	}
	return round{}, fmt.Errorf("%s does not reach %.1f F1 in %d epochs", t.Preset, t.Goal, mostEpochs)
}

// race fills in the rounds. Our first run has that many epochs.
func (b *bench) race(ctx context.Context, t *training, epochs int) error {
	c, err := data.Load(ctx, "conll2000", corpus.Chunk, os.Stderr)
	if err != nil {
		return err
	}
	t.DataHash, t.Tokens = c.Hash(), tokens(c.Train)
	train, trainErr := b.writeChunks("train", c.Train, 1)
	test, testErr := b.writeChunks("test", c.Test, 1)
	one, oneErr := b.writeChunks("one", c.Test[:1], 1)
	if err := errors.Join(trainErr, testErr, oneErr); err != nil {
		return err
	}
	for range b.Rounds {
		ours, err := b.reach(ctx, t, epochs)
		if err != nil {
			return err
		}
		if ours.Sentences, err = b.predictionRate(c.Test); err != nil {
			return err
		}
		loading, err := spend(ctx, nil, b.trellis, "predict", b.runFolder(), one)
		if err != nil {
			return err
		}
		ours.LoadSeconds = loading.Seconds
		t.Ours, epochs = append(t.Ours, ours), len(ours.EpochSeconds)
		for i, p := range t.Peers {
			theirs, err := b.runPeer(ctx, p.script, append([]string{train, test}, p.args...)...)
			if err := cmp.Or(err, sameAccuracy(ours, theirs)); err != nil {
				return err
			}
			t.Peers[i].Rounds = append(t.Peers[i].Rounds, theirs)
		}
	}
	return nil
}

// row sets our median beside the peers'.
func (t *training) row(name string, decimals int, figure func(round) float64) []string {
	var peers [][]round
	for _, p := range t.Peers {
		peers = append(peers, p.Rounds)
	}
	return beside(name, decimals, figure, t.Ours, peers...)
}

func (t *training) section(title string, rows ...[]string) view.Section {
	seconds := func(r round) float64 { return r.Seconds }
	rows = append(rows,
		t.row("seconds of training", 1, round.training),
		t.row("seconds from command to end", 1, seconds),
		t.row("seconds from command to first step", 1, func(r round) float64 { return r.FirstStepSeconds }),
		t.row("sentences tagged a second", 0, func(r round) float64 { return r.Sentences }),
		t.row("seconds to load the model and tag one sentence", 2, func(r round) float64 { return r.LoadSeconds }),
		t.row("peak memory, MB", 0, func(r round) float64 { return r.Megabytes }),
		t.row("test F1", 2, func(r round) float64 { return r.Score }))
	header, names := []string{"", "Trellis"}, []string{"Trellis"}
	bars := view.Series{Name: "seconds", Values: []float64{median(t.Ours, seconds)}}
	for _, p := range t.Peers {
		header, names, bars.Values = append(header, p.Name, "ratio"), append(names, p.Name), append(bars.Values, median(p.Rounds, seconds))
	}
	return view.Section{Title: fmt.Sprintf("%s, to %.1f F1, device %s", title, t.Goal, t.Device), Views: []view.View{
		view.Grid(header, rows), view.Bars("Seconds from command to end", names, bars),
	}}
}

// taggerSizes are those of bench/peers/tagger.py, whose batches of 32 sentences average 758 tokens.
const taggerSizes = "vectors=glove features=pos layers=1 hidden=100 scheme=iob2 batch=768 dropout=0.5 input-dropout=0.5 rare=0 rate=0.006"

func (b *bench) tagger(ctx context.Context) (view.Section, error) {
	vectors, err := data.Vectors(ctx, "glove", os.Stderr)
	if err != nil {
		return view.Section{}, err
	}
	t := &training{Preset: "bilstm-crf", Settings: taggerSizes, Goal: 94, Peers: []rival{
		{Name: "PyTorch", script: "tagger.py", args: []string{vectors, "94", "plain"}},
		{Name: "PyTorch, tuned", script: "tagger.py", args: []string{vectors, "94", "tuned"}},
	}}
	if err := b.race(ctx, t, 5); err != nil {
		return view.Section{}, err
	}
	b.Tagger = t
	return t.section("BiLSTM-CRF",
		t.row("epochs", 0, func(r round) float64 { return float64(len(r.EpochSeconds)) }),
		t.row("tokens a second, compiling included", 0, func(r round) float64 { return r.stepRate(t.Tokens) }),
		t.row("the same, with our dev scoring and checkpoints", 0, func(r round) float64 { return r.rate(t.Tokens) })), nil
}

// linear leaves out the features that occur once. CRFsuite runs until it converges.
func (b *bench) linear(ctx context.Context) (view.Section, error) {
	t := &training{Preset: "linear-crf", Settings: "cutoff=1", Goal: 93.6, Peers: []rival{{Name: "CRFsuite", script: "linear.py"}}}
	if err := b.race(ctx, t, 2); err != nil {
		return view.Section{}, err
	}
	b.Linear = t
	return t.section("Linear CRF"), nil
}
