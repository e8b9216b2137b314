package view_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/metric"
	"github.com/trellis/trellis/lib/result"
)

// The figures in this file are made up. They only have the shape of real ones.

func sampleRun(name string, f1 float64, seed uint64) result.Run {
	run := result.Run{
		Name: name, Preset: strings.Fields(name)[0], Profile: "quick", Seed: seed, Task: corpus.Chunk,
		Settings: []result.Setting{{Key: "hidden", Value: "100"}, {Key: "features", Value: "caps,pos"}},
		Corpus:   "conll2000", DataHash: "0123456789abcdef", Device: "cpu", Hardware: "A processor, 2 cores", Commit: "a82febb",
		Dev: metric.Scores{Measure: metric.F1, F1: f1 + 0.4}, Test: metric.Scores{Measure: metric.F1, F1: f1},
		BestEpoch: 6, TrainTokensPerSecond: 31250.4, Seconds: 20 * (f1 - 87),
	}
	for epoch := 1; epoch <= 6; epoch++ {
		e := float64(epoch)
		run.Curve = append(run.Curve, result.Point{Epoch: epoch, Loss: (100 - f1) / 12 / e, Dev: f1 + 0.6 - 7/(e*e)})
	}
	return run
}

func sampleRuns() []result.Run {
	return []result.Run{
		sampleRun("window WLL", 89.1, 1), sampleRun("window SLL", 90.33, 1),
		sampleRun("bilstm WLL", 92.05, 1), sampleRun("bilstm SLL", 92.87, 1),
	}
}

func sampleTable() result.Table {
	figure := func(name string, mean float64, seeds int) *result.Figure {
		f := &result.Figure{Mean: mean, Spread: 0.12, Seconds: 20 * (mean - 87)}
		for seed := range seeds {
			f.Runs = append(f.Runs, sampleRun(name, mean, uint64(seed+1)))
		}
		return f
	}
	return result.Table{
		Name: "wll-vs-sll", Title: "Does SLL beat WLL?", Source: "the lecture",
		Columns: []result.Column{
			{Name: "Chunks", Measure: "F1", Corpus: "conll2000", PublishedOn: "CoNLL-2000"},
			{Name: "Entities", Measure: "F1", Corpus: "uner-ewt", PublishedOn: "CoNLL-2003", StandIn: true},
		},
		Rows: []result.Row{
			{Name: "window-wll", Label: "Window, WLL", Cells: []result.Cell{
				{Published: new(89.13), Recorded: figure("window WLL", 89.4, 3), Yours: figure("window WLL", 89.3, 1)},
				{Published: new(79.53), Recorded: figure("window WLL", 88.2, 1)},
			}},
			{Name: "window-sll", Label: "Window, SLL", Cells: []result.Cell{
				{Published: new(90.33), Recorded: figure("window SLL", 90.6, 3)}, {Published: new(81.47)},
			}},
			{Name: "bilstm-sll", Label: "BiLSTM, GloVe, POS, SLL", Cells: []result.Cell{{Recorded: figure("bilstm SLL", 94.55, 3)}, {}}},
		},
		Claims: []result.Claim{{Text: "SLL beats WLL with the window network", Gain: metric.Gain{Mean: 1.2, Low: 0.9, High: 1.5, Verdict: metric.Holds}}},
		Notes:  []string{"Dev is every 20th training sentence."},
	}
}

func chunkTags() []string {
	tags := []string{"O"}
	for kind := range strings.FieldsSeq("ADJP ADVP CONJP INTJ LST NP PP PRT SBAR UCP VP") {
		tags = append(tags, "B-"+kind, "I-"+kind)
	}
	return tags
}

func sampleTagging() result.Tagging {
	t := result.Tagging{
		Words: strings.Fields("The old man the boats ."), Tags: strings.Fields("B-NP I-NP I-NP B-NP I-NP O"),
		Probability: 0.58, TagSet: chunkTags(),
		Alternatives: []result.TagSequence{{Tags: strings.Fields("B-NP I-NP B-VP B-NP I-NP O"), Probability: 0.3}},
	}
	for _, row := range []map[string]float64{
		{"B-NP": 1}, {"I-NP": 0.93, "B-ADJP": 0.07}, {"I-NP": 0.62, "B-VP": 0.35, "B-NP": 0.03},
		{"B-NP": 0.997, "B-PP": 0.003}, {"I-NP": 0.98, "B-VP": 0.02}, {"O": 1},
	} {
		marginals := make([]float64, len(t.TagSet))
		for tag, p := range row {
			marginals[slices.Index(t.TagSet, tag)] = p
		}
		t.Marginals = append(t.Marginals, marginals)
	}
	return t
}

func sampleTransitions() result.Transitions {
	t, random := result.Transitions{TagSet: chunkTags()}, rand.New(rand.NewPCG(1, 2))
	for _, from := range t.TagSet {
		var row []float64
		for _, to := range t.TagSet {
			if to[0] == 'I' && from[1:] != to[1:] {
				row = append(row, math.Inf(-1))
			} else {
				row = append(row, random.NormFloat64())
			}
		}
		t.Scores = append(t.Scores, row)
	}
	return t
}

func span(start, end int, label string) corpus.Span {
	return corpus.Span{Start: start, End: end, Label: label}
}

func sampleContrast() result.Contrast {
	gold := []corpus.Span{span(0, 2, "NP"), span(2, 3, "VP"), span(3, 5, "NP")}
	return result.Contrast{Words: strings.Fields("The old man the boats ."), Lines: []result.Reading{
		{Name: "gold", Spans: gold}, {Name: "WLL", Spans: []corpus.Span{span(0, 3, "NP")}}, {Name: "SLL", Spans: gold},
	}}
}

func sampleDependencies(words ...string) result.Dependencies {
	d := result.Dependencies{
		Words: words, Heads: []int{2, 0, 4, 2, 7, 7, 4}, Relations: strings.Fields("nsubj root det obj case det nmod"),
		GoldHeads: []int{2, 0, 4, 2, 7, 7, 2}, GoldRelations: strings.Fields("nsubj root det obj case det obl"),
	}
	for _, head := range d.Heads {
		row := make([]float64, len(words)+1)
		row[head] = 1
		d.Marginals = append(d.Marginals, row)
	}
	d.Marginals[6][4], d.Marginals[6][2] = 0.61, 0.39
	return d
}

func phrase(label string, children ...*corpus.Tree) *corpus.Tree {
	return &corpus.Tree{Label: label, Children: children}
}

func sampleConstituents(words ...string) result.Constituents {
	leaf := func(tag string, i int) *corpus.Tree { return &corpus.Tree{Label: tag, Word: words[i]} }
	subject, verb, object := phrase("NP", leaf("PRP", 0)), leaf("VBD", 1), phrase("NP", leaf("DT", 2), leaf("NN", 3))
	pp := phrase("PP", leaf("IN", 4), phrase("NP", leaf("DT", 5), leaf("NN", 6)))
	return result.Constituents{
		Tree:  phrase("S", subject, phrase("VP", verb, phrase("NP", object, pp))),
		Gold:  phrase("S", subject, phrase("VP", phrase("VP", verb, object), pp)),
		Spans: []result.ProbableSpan{{Span: span(2, 7, "NP"), Probability: 0.61}, {Span: span(4, 7, "PP"), Probability: 0.99}},
	}
}

func sampleChart(words ...string) result.Chart {
	chart := result.Chart{Words: words, Entries: []result.ChartEntry{
		{Start: 1, End: 4, Label: "VP", Value: -3.2}, {Start: 0, End: 4, Label: "S", Value: -5.1},
		{Start: 1, End: 2, Label: "NN", Value: -4}, {Start: 3, End: 5, Label: "NP", Value: math.Inf(-1)},
	}}
	for _, s := range []corpus.Span{
		span(0, 1, "NP"), span(1, 2, "V"), span(2, 3, "D"), span(3, 4, "N"), span(4, 5, "P"), span(5, 6, "D"), span(6, 7, "N"),
		span(2, 4, "NP"), span(5, 7, "NP"), span(4, 7, "PP"), span(2, 7, "NP"), span(1, 7, "VP"), span(0, 7, "S"),
	} {
		chart.Entries = append(chart.Entries, result.ChartEntry{
			Start: s.Start, End: s.End, Label: s.Label, Value: -1.1 * float64(s.End-s.Start), Best: true,
		})
	}
	return chart
}

func sampleBeam() result.Beam {
	return result.Beam{
		{{Action: "SHIFT", Gold: true}},
		{{Action: "SHIFT", Score: 0.4, Gold: true}},
		{{Action: "SHIFT", Score: 1.5}, {Action: "LEFT-ARC-nsubj", Score: 1.2, Gold: true}, {Action: "RIGHT-ARC-obj", Score: -0.3}},
		{
			{Action: "SHIFT", Score: 3.1, Parent: 2}, {Action: "SHIFT", Score: 2.6}, {Action: "LEFT-ARC-det", Score: 2.2},
			{Action: "SHIFT", Score: 1.9, Parent: 1, Gold: true, Dropped: true},
		},
	}
}
