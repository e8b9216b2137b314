package head

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/trellis/trellis/lib/transition"
)

// The most states that a lattice keeps after a word. The first holds every legal pair of 32 parts of speech,
// or of the IOBES tags of 15 labels.
const (
	historyStates = 1024
	decoderStates = 128
)

// A lattice holds tag sequences as paths, with a layer of states between each two words.
//
// Under the head history, prefixes that end in the same two tags have the same future, and so share a state. The lattice is
// then a second-order chain, and holds every sequence unless it has too many states. A decoder's prefixes never share one.
// Where states must go, those of least forward score do:
//
//	α(state) = log Σ_{edges into it} exp(α(from) + score(from, tag)).
type lattice struct {
	edges  [][]edge    // for each word
	states [][]float64 // the probability of each state before each word, and after the last
	logZ   float64     // of the sequences that it holds
	pruned bool
}

// An edge tags one word. Its share is the probability of having come this way, given the state that it leads to.
type edge struct {
	from, to, tag int32
	share         float64
}

// lattice builds the lattice of one of the scorer's sentences, and keeps in it the sequences that were found.
// It calls the scorer once a word.
func (o *tagSearch) lattice(score transition.Scorer[transition.Prefix], sentence int, found []tagHypothesis) (l lattice, err error) {
	words := len(found[0].Actions)
	width := historyStates
	if o.stepper.recurrent {
		width = decoderStates
	}
	items := []prefix{{Sentence: sentence, State: o.system.Start(words), Parent: transition.None, Action: transition.None}}
	alpha := []float64{0}
	needed := make([]int, len(found)) // the state that each of found has reached
	for word := range words {
		scores := make([]float64, len(items)*len(o.tags))
		if err := score(items, scores); err != nil {
			return l, err
		}
		next := o.expand(items, alpha, scores)
		for i, h := range found {
			needed[i] = int(next.numbers[o.key(items, needed[i], h.Actions[word])]) - 1
		}
		if word < words-1 && len(next.alpha) > max(width, len(found)) {
			next.prune(max(width, len(found)), needed)
			l.pruned = true
		}
		children := make([]prefix, len(next.alpha))
		for _, e := range next.edges {
			if child := &children[e.to]; child.Step == 0 {
				*child = prefix{Sentence: sentence, State: o.system.Apply(items[e.from].State, int(e.tag)), Step: word + 1, Parent: int(e.from), Action: int(e.tag)}
			}
		}
		l.edges = append(l.edges, next.edges)
		l.states = append(l.states, make([]float64, len(items)))
		items = children
		alpha = next.alpha
	}
	l.logZ = floats.LogSumExp(alpha)
	for i := range alpha {
		alpha[i] = math.Exp(alpha[i] - l.logZ)
	}
	l.states = append(l.states, alpha)
	for word := words - 1; word >= 0; word-- {
		l.states[word] = l.backward(word, l.states[word+1], func(int) bool { return true })
	}
	return l, nil
}

// A latticeLayer is the edges of one word, and the states that they lead to.
type latticeLayer struct {
	edges   []edge
	alpha   []float64
	numbers []int32 // for each key, 1 + the number of its state, or 0
}

// key is the same for the continuations that lead to the same state.
func (o *tagSearch) key(items []prefix, from, tag int) int {
	if !o.stepper.recurrent {
		from = items[from].State.Previous(0) - transition.None
	}
	return from*len(o.tags) + tag
}

// expand continues each state with each legal tag.
func (o *tagSearch) expand(items []prefix, alpha, scores []float64) latticeLayer {
	tags := len(o.tags)
	next := latticeLayer{numbers: make([]int32, max(len(items), tags+1)*tags)}
	var legal []int
	var own []float64
	for from, item := range items {
		row := scores[from*tags:][:tags]
		legal = slices.DeleteFunc(o.system.Legal(legal[:0], item.State), func(tag int) bool { return math.IsInf(row[tag], -1) })
		own = own[:0]
		for _, tag := range legal {
			own = append(own, row[tag])
		}
		if !o.global && len(own) > 0 {
			floats.AddConst(-floats.LogSumExp(own), own)
		}
		for i, tag := range legal {
			number := &next.numbers[o.key(items, from, tag)]
			total := alpha[from] + own[i]
			if *number == 0 {
				next.alpha = append(next.alpha, total)
				*number = int32(len(next.alpha))
			}
			next.alpha[*number-1] = max(next.alpha[*number-1], total)
			next.edges = append(next.edges, edge{int32(from), *number - 1, int32(tag), total})
		}
	}
	// So far a share is a path's score, and an α is only the largest of these.
	sums := make([]float64, len(next.alpha))
	for i, e := range next.edges {
		next.edges[i].share = math.Exp(e.share - next.alpha[e.to])
		sums[e.to] += next.edges[i].share
	}
	for i, e := range next.edges {
		next.edges[i].share /= sums[e.to]
	}
	for state, sum := range sums {
		next.alpha[state] += math.Log(sum)
	}
	return next
}

// prune keeps the needed states and then the best, up to that many, and numbers both afresh.
func (l *latticeLayer) prune(width int, needed []int) {
	order := make([]int, len(l.alpha))
	for state := range order {
		order[state] = state
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Or(cmp.Compare(l.alpha[b], l.alpha[a]), a-b) })
	numbers := slices.Repeat([]int32{-1}, len(order))
	var alpha []float64
	for _, state := range slices.Concat(needed, order) {
		if numbers[state] < 0 && len(alpha) < width {
			numbers[state] = int32(len(alpha))
			alpha = append(alpha, l.alpha[state])
		}
	}
	var edges []edge
	for _, e := range l.edges {
		e.to = numbers[e.to]
		if e.to >= 0 {
			edges = append(edges, e)
		}
	}
	for i, state := range needed {
		needed[i] = int(numbers[state])
	}
	l.edges = edges
	l.alpha = alpha
}

// backward carries probabilities from the states after a word to those before it, along the edges whose tags pass.
func (l lattice) backward(word int, after []float64, pass func(tag int) bool) []float64 {
	before := make([]float64, len(l.states[word]))
	for _, e := range l.edges[word] {
		if after[e.to] > 0 && pass(int(e.tag)) {
			before[e.from] += after[e.to] * e.share
		}
	}
	return before
}

// marginals is the probability of each tag at each word.
func (l lattice) marginals(tags int) (rows [][]float64) {
	for word, edges := range l.edges {
		rows = append(rows, make([]float64, tags))
		for _, e := range edges {
			rows[word][e.tag] += l.states[word+1][e.to] * e.share
		}
	}
	return rows
}

// probability is that of the sequences that have these tags from the word start on, and then end or have a tag that passes.
func (l lattice) probability(start int, tags []int, pass func(next int) bool) float64 {
	end := start + len(tags)
	p := l.states[end]
	if end < len(l.edges) {
		p = l.backward(end, l.states[end+1], pass)
	}
	for i, wanted := range slices.Backward(tags) {
		p = l.backward(start+i, p, func(tag int) bool { return tag == wanted })
	}
	return min(floats.Sum(p), 1)
}
