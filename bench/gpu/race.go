package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/trellis/trellis/internal/randombert"
	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/xla"
)

// A race times one model on both sides. peer.py reads its sizes from this struct's JSON.
type race struct {
	Preset    string           `json:"preset"`
	Corpus    string           `json:"corpus"`
	Sentences int              `json:"sentences"` // how many of its first are used
	Steps     int              `json:"steps"`
	Batch     int              `json:"batch"`
	Embedding int              `json:"embedding,omitzero"`
	Layers    int              `json:"layers,omitzero"`
	Hidden    int              `json:"hidden,omitzero"`
	Top       int              `json:"top,omitzero"`
	LabelSize int              `json:"label_size,omitzero"`
	BERT      randombert.Sizes `json:"bert,omitzero"`

	Ours    *timing      `json:"trellis,omitzero"`
	Peer    *timing      `json:"pytorch,omitzero"`
	Traffic *xla.Traffic `json:"traffic,omitzero"` // of our last step
}

// A timing has two passes over the same batches. The first compiles and warms up, and the second gives the rate.
type timing struct {
	Library          string  `json:"library,omitzero"`
	Parameters       int     `json:"parameters"`
	FirstPassSeconds float64 `json:"first_pass_seconds"`
	StepTokens       float64 `json:"step_tokens_per_s"`
	PredictedTokens  float64 `json:"predicted_tokens_per_s,omitzero"` // ours alone, from words to structures
}

// races have the sizes of the paper profile, and of BERT-base.
func races(tiny bool) []race {
	if tiny {
		return []race{
			{Preset: "bilstm-crf", Corpus: "conll2000", Sentences: 40, Steps: 2, Batch: 96, Embedding: 8, Layers: 2, Hidden: 8},
			{Preset: "biaffine", Corpus: "ewt", Sentences: 40, Steps: 2, Batch: 96, Embedding: 8, Layers: 1, Hidden: 8, Top: 8, LabelSize: 4},
			{Preset: "bert-crf", Corpus: "conll2000", Sentences: 40, Steps: 2, Batch: 96, BERT: smallBERT},
		}
	}
	base := randombert.Sizes{Vocabulary: 30522, Hidden: 768, Inner: 3072, Layers: 12, Heads: 12, Dropout: 0.1, AttentionDropout: 0.1}
	return []race{
		{Preset: "bilstm-crf", Corpus: "conll2000", Sentences: 7000, Steps: 100, Batch: 768, Embedding: 100, Layers: 2, Hidden: 200},
		{Preset: "biaffine", Corpus: "ewt", Sentences: 12000, Steps: 25, Batch: 5000, Embedding: 100, Layers: 3, Hidden: 400, Top: 500, LabelSize: 100},
		{Preset: "bert-crf", Corpus: "conll2000", Sentences: 2000, Steps: 40, Batch: 768, BERT: base},
	}
}

// settings give the preset the model that peer.py builds.
func (r *race) settings() (string, corpus.Task) {
	batch := fmt.Sprint("batch=", r.Batch)
	lstm := fmt.Sprintf("%s embedding=%d layers=%d hidden=%d features=none", batch, r.Embedding, r.Layers, r.Hidden)
	switch r.Preset {
	case "bilstm-crf":
		return lstm + " scheme=iob2", corpus.Chunk
	case "biaffine":
		return fmt.Sprintf("%s tags=gold characters=none tag-embedding=%d top=%d label-size=%d", lstm, r.Embedding, r.Top, r.LabelSize), corpus.Dependency
	default:
		return batch + " scheme=iob2", corpus.Chunk
	}
}

func (c *check) timePeer(ctx context.Context, r *race) error {
	sizes, err := json.Marshal(r)
	if err != nil {
		return err
	}
	command := exec.CommandContext(ctx, c.python, filepath.Join(c.kit, "peer.py"), c.file(r.Corpus), c.Device, string(sizes))
	var complaints strings.Builder
	command.Stderr = &complaints
	output, err := command.Output()
	if err != nil {
		said := strings.TrimSpace(complaints.String())
		return fmt.Errorf("%s fails (%w): %s; -python names another", c.python, err, said[strings.LastIndex(said, "\n")+1:])
	}
	return json.Unmarshal(output, &r.Peer)
}

func (c *check) timeOurs(ctx context.Context, r *race) error {
	device, openErr := xla.Open()
	sentences, err := load[[]corpus.Sentence](c, r.Corpus)
	if err := errors.Join(openErr, err); err != nil {
		return err
	}
	sentences = sentences[:min(len(sentences), r.Sentences)]
	settings, task := r.settings()
	m, learner, recipe, err := c.start(ctx, r.Preset, settings, &corpus.Corpus{Task: task, Train: sentences}, r.BERT)
	if err != nil {
		return err
	}
	grids := learner.Batches(r.Batch, rand.New(rand.NewPCG(1, 1)))
	grids = grids[:min(len(grids), r.Steps)]
	t := &timing{Parameters: m.Run.Parameters}
	for pass := range 2 {
		start := time.Now()
		tokens := 0
		for i, grid := range grids {
			device.Traffic()
			loss, err := learner.Step(grid, recipe.Rate, rand.New(rand.NewPCG(1, uint64(i))))
			if math.IsNaN(loss) {
				err = errors.New("the loss is not a number")
			}
			if err := errors.Join(err, context.Cause(ctx)); err != nil {
				return err
			}
			tokens += grid.Tokens()
		}
		t.StepTokens = float64(tokens) / time.Since(start).Seconds()
		if pass == 0 {
			t.FirstPassSeconds = time.Since(start).Seconds()
		}
	}
	r.Traffic = new(device.Traffic())
	r.Ours = t
	fmt.Printf("%s trains on %.0f tokens a second", r.Preset, t.StepTokens)
	if r.Peer != nil {
		fmt.Printf(", and on %.0f in PyTorch", r.Peer.StepTokens)
	}
	fmt.Println()

	tokens := 0
	for _, s := range sentences {
		tokens += len(s.Words)
	}
	for range 2 {
		start := time.Now()
		if _, err := m.Predict(sentences); err != nil {
			return err
		}
		t.PredictedTokens = float64(tokens) / time.Since(start).Seconds()
	}
	return nil
}
