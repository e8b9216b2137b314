package corpus

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
)

// layerOrder lists the tasks so that a parser's comes before the tags that it fills in or carries along.
var layerOrder = []Task{Dependency, SRL, Constituency, NER, Chunk, POS}

// settleTask gives both files the task that is to be scored, and checks that they have its layer.
func settleTask(gold, predicted *side, options Options) error {
	if predicted.Format == answers {
		if err := predicted.interpretAnswers(gold, options.Task); err != nil {
			return err
		}
	}
	task := cmp.Or(options.Task, answeredTask(gold, predicted))
	if isSpanTask(task) && !predicted.has(task) && isSpanTask(predicted.Task) && predicted.Task != task {
		predicted.relabel(task)
	}
	if err := gold.settle(task); err != nil {
		return fmt.Errorf("%w%s", err, noteIf(options.Task == "", " (%s is read as a prediction for %s)", predicted.name, task))
	}
	if doubt := gold.doubts[task]; doubt != "" {
		return fmt.Errorf("%s: %s", gold.name, doubt)
	}
	if err := gold.check(options); err != nil {
		return err
	}
	if err := predicted.settle(task); err != nil {
		return err
	}
	if task == Segment || changed(task, gold, predicted) {
		return nil
	}
	if width := len(predicted.Columns); predicted.unread && (width > len(gold.Columns) || task == POS && options.Task == "") {
		return fmt.Errorf("%s: its %s tags are a copy of the gold's, and those of column %d are of no known kind: name the prediction with --task or --columns", predicted.name, task, width)
	}
	if i := slices.IndexFunc(layerOrder, func(other Task) bool { return gold.has(other) && changed(other, gold, predicted) }); i >= 0 {
		predicted.note("its %s layer equals the gold's, but its %s layer does not: --task %[2]s scores that", task, layerOrder[i])
	} else if options.Task == "" && predicted.Format != Columns && predicted.hasThroughout(POS) && task != POS {
		predicted.note("no layer differs from the gold's, so the task is taken to be %s; --task picks another", task)
	}
	return nil
}

// answeredTask is the task that a prediction is for. Where it was written over the gold's own fields, that is the layer that changed.
func answeredTask(gold, predicted *side) Task {
	overwritten := predicted.Format == CoNLLU || predicted.Format == CoNLLX || predicted.Format == PropBank ||
		predicted.Format == Columns && slices.Equal(predicted.Columns, gold.Columns)
	if overwritten {
		for _, task := range layerOrder {
			if changed(task, gold, predicted) {
				return task
			}
		}
	}
	switch {
	case overwritten && !gold.has(POS) && gold.Sentences[0].XPOS != nil && predicted.hasThroughout(POS):
		return POS // Its new tags equal the gold's XPOS.
	case predicted.Format == CoNLLU || predicted.Format == CoNLLX:
		if i := slices.IndexFunc(layerOrder, predicted.hasThroughout); i >= 0 {
			return layerOrder[i]
		}
		return Segment
	case isSpanTask(predicted.Task) && isSpanTask(gold.Task) && !gold.has(predicted.Task) && len(Labels(predicted.Task, predicted.Sentences)) == 0:
		return gold.Task // A column of nothing but O is of either kind.
	case predicted.Task == "" && isMostlyHan(gold.Sentences[0].Words):
		return Segment // It has only words.
	}
	return cmp.Or(predicted.Task, gold.Task)
}

func (s *side) hasThroughout(task Task) bool {
	return !slices.ContainsFunc(s.Sentences, func(s Sentence) bool { return !s.Has(task) })
}

// relabel moves the spans of a file that has one kind to the other.
func (s *side) relabel(task Task) {
	for i := range s.Sentences {
		sentence := &s.Sentences[i]
		sentence.Chunks, sentence.Entities = sentence.Entities, sentence.Chunks
	}
	s.tags[task] = s.tags[s.Task]
}

// changed reports whether the prediction has a task's layer, and it is not a copy of the gold's.
func changed(task Task, gold, predicted *side) bool {
	return predicted.hasThroughout(task) && !slices.EqualFunc(gold.Sentences, predicted.Sentences, func(g, p Sentence) bool {
		switch task {
		case Dependency:
			return slices.Equal(g.Heads, p.Heads) && slices.Equal(g.Relations, p.Relations)
		case SRL:
			return reflect.DeepEqual(g.Frames, p.Frames)
		case Constituency:
			return g.Tree != nil && slices.Equal(g.Tree.bits(), p.Tree.bits())
		case POS: // A parser fills in the tags that are missing.
			tags := g.POS
			if tags == nil {
				tags = g.XPOS
			}
			return tags == nil || slices.EqualFunc(tags, p.POS, func(want, got string) bool { return want == got || want == Unannotated })
		}
		return g.Has(task) && slices.Equal(g.Spans(task), p.Spans(task))
	})
}
