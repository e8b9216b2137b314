package corpus

import (
	"fmt"
	"slices"
)

const (
	devShare  = 20  // dev is about one part in so many
	devBlock  = 100 // the fewest sentences in a block, if there are several
	devBlocks = 10  // the most blocks
)

// HoldOutDev moves about a twentieth of the training sentences to Dev, and says which in HeldOut and Notes.
//
// The sentences of one document share their names and rare words, so a dev set that is scattered among the training
// sentences scores too well. It takes whole documents where the files mark them, and else blocks of neighbours.
func (c *Corpus) HoldOutDev() {
	all := c.Train
	if len(all) == 0 {
		return
	}
	runs := heldOutDocuments(all)
	unit := "whole document"
	if runs == nil {
		runs = heldOutBlocks(len(all))
		unit = "unbroken block"
	}
	c.Train, c.Dev, c.HeldOut = nil, nil, nil
	next := 0
	for _, run := range runs {
		c.Train = append(c.Train, all[next:run.Start]...)
		c.Dev = append(c.Dev, all[run.Start:run.End]...)
		for i := run.Start; i < run.End; i++ {
			c.HeldOut = append(c.HeldOut, i)
		}
		next = run.End
	}
	c.Train = append(c.Train, all[next:]...)
	note := fmt.Sprintf("dev is held out: %d of the %d training sentences, in %d %s", len(c.Dev), len(all), len(runs), unit)
	c.Notes = append(c.Notes, note+noteIf(len(runs) > 1, "s"))
}

// heldOutDocuments picks every 20th document or, of fewer, the one nearest in size to a twentieth of the sentences.
// It returns nil if that is over a quarter of the sentences or under a hundredth.
func heldOutDocuments(sentences []Sentence) []Span {
	all := documents(sentences)
	var chosen []Span
	for i := devShare - 1; i < len(all); i += devShare {
		chosen = append(chosen, all[i])
	}
	if chosen == nil {
		distance := func(document Span) int {
			excess := devShare*(document.End-document.Start) - len(sentences)
			return max(excess, -excess)
		}
		chosen = []Span{slices.MinFunc(all, func(a, b Span) int { return distance(a) - distance(b) })}
	}
	size := 0
	for _, document := range chosen {
		size += document.End - document.Start
	}
	if 4*size > len(sentences) || 100*size < len(sentences) {
		return nil
	}
	return chosen
}

// documents cuts sentences into runs, at each new file and each document mark.
func documents(sentences []Sentence) []Span {
	var runs []Span
	var previous Origin
	for i, s := range sentences {
		if i == 0 || s.Origin.File != previous.File || s.Origin.Document != previous.Document {
			runs = append(runs, Span{Start: i})
		}
		runs[len(runs)-1].End = i + 1
		previous = s.Origin
	}
	return runs
}

// heldOutBlocks cuts n sentences into equal parts and picks the end of each, so that a file sorted by genre gives several genres.
func heldOutBlocks(n int) []Span {
	size := max(n/devShare, 1)
	blocks := make([]Span, min(max(size/devBlock, 1), devBlocks))
	for i := range blocks {
		end := n * (i + 1) / len(blocks)
		length := size*(i+1)/len(blocks) - size*i/len(blocks)
		blocks[i] = Span{Start: end - length, End: end}
	}
	return blocks
}
