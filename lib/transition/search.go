package transition

import (
	"errors"
	"fmt"
	"math"
	"slices"
)

// A search is one run of a beam over a batch, with the buffers that its steps reuse.
type search[S any] struct {
	Beam[S]
	traces []Trace[S]
	gold   [][]int // nil when decoding

	next    []Item[S] // the items for the scorer's next call
	scores  []float64 // from its latest call
	legal   []int
	best    shortlist
	entries []Entry[S] // the unused end of a block from which beams are cut
}

// search advances all sentences in lock step, and returns each one's beams.
// Given gold actions, it stops a sentence at the step where they fall off its beam.
func (b Beam[S]) search(lengths []int, gold [][]int) ([]Trace[S], error) {
	if b.System == nil || b.Scorer == nil || b.Width < 1 {
		return nil, errors.New("a beam needs a System, a Scorer and a Width of at least 1")
	}
	s := search[S]{Beam: b, traces: make([]Trace[S], len(lengths)), gold: gold}
	for i, words := range lengths {
		if words < 0 {
			return nil, inSentence(i, fmt.Errorf("a sentence cannot have %d words", words))
		}
		state := b.System.Start(words)
		start := Entry[S]{State: state, Parent: None, Action: None, Final: b.System.Final(state), Gold: gold != nil}
		s.traces[i] = append(make(Trace[S], 0, 2*words+1), []Entry[S]{start})
		if !start.Final {
			s.next = append(s.next, Item[S]{Sentence: i, State: state, Parent: None, Action: None})
		}
	}
	var items []Item[S]
	for step := 1; len(s.next) > 0; step++ {
		items, s.next = s.next, items[:0]
		size := len(items) * b.System.Actions()
		s.scores = slices.Grow(s.scores[:0], size)[:size]
		clear(s.scores)
		if err := b.Scorer(items, s.scores); err != nil {
			return nil, fmt.Errorf("scoring step %d: %w", step, err)
		}
		for row, item := range items {
			if row > 0 && items[row-1].Sentence == item.Sentence {
				continue
			}
			if err := s.advance(item.Sentence, row); err != nil {
				return nil, inSentence(item.Sentence, fmt.Errorf("step %d: %w", step, err))
			}
		}
	}
	return s.traces, nil
}

func inSentence(i int, err error) error {
	return fmt.Errorf("sentence %d of the batch: %w", i+1, err)
}

// advance takes one step in a sentence, whose unfinished entries have the rows from firstRow on.
func (s *search[S]) advance(sentence, firstRow int) error {
	previous, step := s.traces[sentence].last(), len(s.traces[sentence])
	goldAction := None
	if s.gold != nil && step <= len(s.gold[sentence]) {
		goldAction = s.gold[sentence][step-1]
	}
	kept, gold, err := s.expand(previous, firstRow, goldAction)
	if err != nil {
		return err
	}
	dropped := s.gold != nil && !slices.Contains(kept, gold)
	if dropped {
		kept = append(kept, gold)
	}
	beam := s.newBeam(len(kept))
	for k, c := range kept {
		e := Entry[S]{State: previous[c.parent].State, Score: c.score, Parent: c.parent, Action: c.action, Final: true}
		if c.action != None {
			e.State = s.System.Apply(e.State, c.action)
			e.Final = s.System.Final(e.State)
		}
		e.Gold = c == gold
		e.Dropped = e.Gold && dropped
		beam[k] = e
		if !e.Final && !dropped {
			s.next = append(s.next, Item[S]{Sentence: sentence, State: e.State, Step: step, Parent: c.row, Action: c.action})
		}
	}
	s.traces[sentence] = append(s.traces[sentence], beam)
	return nil
}

// expand scores every way to continue a beam. It returns the best Width, and the gold one
// whether or not it is among them.
func (s *search[S]) expand(beam []Entry[S], row, goldAction int) (kept []candidate, gold candidate, err error) {
	s.best.reset(s.Width)
	gold.parent = None
	actions := s.System.Actions()
	for parent, e := range beam {
		if e.Final {
			waiting := candidate{e.Score, parent, None, None}
			s.best.add(waiting)
			if e.Gold {
				gold = waiting
			}
			continue
		}
		scores := s.scores[row*actions : (row+1)*actions]
		s.legal = s.System.Legal(s.legal[:0], e.State)
		if s.Local {
			logSoftmax(scores, s.legal)
		}
		for _, action := range s.legal {
			score := e.Score + scores[action]
			if math.IsNaN(score) || math.IsInf(score, 1) {
				return nil, gold, fmt.Errorf("%w: %v for %s", ErrScore, score, s.System.Name(action))
			}
			if score > s.best.floor {
				s.best.add(candidate{score, parent, action, row})
			}
		}
		if e.Gold {
			gold = candidate{e.Score + scores[goldAction], parent, goldAction, row}
			if math.IsInf(gold.score, -1) {
				return nil, gold, fmt.Errorf("%w: the gold action %s scores -Inf", ErrIllegal, s.System.Name(goldAction))
			}
		}
		row++
	}
	if kept = s.best.prune(); len(kept) == 0 {
		return nil, gold, ErrNoAction
	}
	return kept, gold, nil
}

// newBeam returns room for n entries, cut from a block so that few steps allocate.
func (s *search[S]) newBeam(n int) []Entry[S] {
	if len(s.entries) < n {
		s.entries = make([]Entry[S], max(n, 128))
	}
	beam := s.entries[:n:n]
	s.entries = s.entries[n:]
	return beam
}

// logSoftmax turns the legal scores into log probabilities. It leaves them alone if the largest
// is not finite: either all are forbidden, or one is an error that the caller should see as it is.
func logSoftmax(scores []float64, legal []int) {
	top := math.Inf(-1)
	for _, action := range legal {
		top = max(top, scores[action])
	}
	if math.IsInf(top, 0) || math.IsNaN(top) {
		return
	}
	sum := 0.0
	for _, action := range legal {
		sum += math.Exp(scores[action] - top)
	}
	logSum := math.Log(sum)
	for _, action := range legal {
		scores[action] = scores[action] - top - logSum
	}
}
