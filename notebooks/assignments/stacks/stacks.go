// Package stacks checks the exercises of assignment 3: the arc-standard system, its oracle, and beam search.
package stacks

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/trellis/trellis/lib/classroom/trial"
)

type state struct{ C Config }

var states = trial.Inputs[state]{Name: "states of a parser", Sizes: []int{1, 2, 3, 4, 6}, Tries: 25,
	Draw: func(words int, rng *rand.Rand) state { return state{wander(words, rng.IntN(2*words+1), rng)} }}

func spell(actions []int) string {
	names := make([]string, len(actions))
	for i, action := range actions {
		if names[i] = fmt.Sprint(action); action >= 0 && action < len(Names) {
			names[i] = Names[action]
		}
	}
	return "[" + strings.Join(names, " ") + "]"
}

// Legal checks a function that lists the actions that a state allows, in any order.
func Legal(legal func(Config) []int, seed uint64) trial.Suite {
	return trial.Judge[state](func(s state) error {
		return trial.Same("The legal actions:", spell(s.C.legal()), spell(slices.Sorted(slices.Values(legal(s.C)))))
	}).On(seed, states)
}

// Apply checks a function that takes one action. It follows every sequence of up to three, and then looks at all the
// states again, so it notices if making one state spoils another.
func Apply(apply func(Config, int) Config, seed uint64) trial.Suite {
	return trial.Judge[state](func(s state) error {
		type pair struct {
			actions       []int
			expected, got Config
		}
		pairs := []pair{{nil, s.C.clone(), s.C}}
		for i := 0; i < len(pairs) && len(pairs[i].actions) < 3; i++ {
			for _, action := range pairs[i].expected.legal() {
				next := pair{append(slices.Clone(pairs[i].actions), action), pairs[i].expected.after(action), apply(pairs[i].got, action)}
				if err := trial.Same("The state after "+spell(next.actions)+":", next.expected, next.got); err != nil {
					return err
				}
				pairs = append(pairs, next)
				for _, p := range pairs {
					what := fmt.Sprintf("Making the state after %s spoilt the one after %s, so the two share a slice:", spell(next.actions), spell(p.actions))
					if err := trial.Same(what, p.expected, p.got); err != nil {
						return err
					}
				}
			}
		}
		return nil
	}).On(seed, states)
}

// Oracle checks a function that gives the next action towards a projective tree, by following it from the start.
// Any action from which the tree can still be built will do.
func Oracle(oracle func(c Config, gold []int) int, seed uint64) trial.Suite {
	const longestSearched = 7
	type tree struct{ Gold []int }
	draw := func(words int, rng *rand.Rand) tree { return tree{wander(words, 2*words, rng).Heads} }
	return trial.Judge[tree](func(t tree) error {
		var taken []int
		c := Start(len(t.Gold))
		for range 2 * len(t.Gold) {
			good := slices.DeleteFunc(c.legal(), func(action int) bool {
				return len(t.Gold) <= longestSearched && !c.after(action).reaches(t.Gold)
			})
			action := oracle(c.clone(), t.Gold)
			if !slices.Contains(good, action) {
				what := fmt.Sprintf("After %s the stack is %v and the buffer %v. From your action, the gold tree cannot be built:", spell(taken), c.Stack, c.Buffer)
				return trial.Mismatch(what, "one of "+spell(good), spell([]int{action}))
			}
			c, taken = c.after(action), append(taken, action)
		}
		return trial.Same("The heads that your actions build:", t.Gold, c.Heads)
	}).On(seed,
		trial.Inputs[tree]{Name: "small trees", Sizes: []int{1, 2, 3, 4, 5, longestSearched}, Tries: 25, Draw: draw},
		trial.Inputs[tree]{Name: "large trees", Sizes: []int{60}, Tries: 5, Draw: draw})
}

// A Search returns the beam after each number of actions from 0 to 2n, best item first. score gives each action of a
// state its score, or -Inf if it is illegal, and step takes one.
type Search = func(start Config, width int, score func(Config) []float64, step func(Config, int) Config) [][]Item

// Beam checks each of a search's beams against the list of all the ways to extend the beam before it. Ties may go either way.
func Beam(search Search, seed uint64) trial.Suite {
	type problem struct {
		Words, Width int
		ScoresByTop  [][]float64 // [the word on top of the stack, or 0][action]
	}
	draw := func(words int, rng *rand.Rand) problem {
		p := problem{words, 1 + rng.IntN(2*words), make([][]float64, words+1)}
		for top := range p.ScoresByTop {
			for range Names {
				p.ScoresByTop[top] = append(p.ScoresByTop[top], float64(rng.IntN(19)-9))
			}
		}
		return p
	}
	return trial.Judge[problem](func(p problem) error {
		score := func(c Config) []float64 {
			scores, top := slices.Repeat([]float64{math.Inf(-1)}, len(Names)), 0
			if len(c.Stack) > 0 {
				top = c.Stack[len(c.Stack)-1]
			}
			for _, action := range c.legal() {
				scores[action] = p.ScoresByTop[top][action]
			}
			return scores
		}
		beams := search(Start(p.Words), p.Width, score, func(c Config, action int) Config {
			if !slices.Contains(c.legal(), action) {
				panic("step was given " + spell([]int{action}) + ", whose score is -Inf")
			}
			return c.after(action)
		})
		if len(beams) != 2*p.Words+1 {
			return trial.Mismatch("The number of beams, with the one that holds only the start:", 2*p.Words+1, len(beams))
		}
		candidates := []Item{{Config: Start(p.Words)}}
		for k, beam := range beams {
			if err := keepsBest(k, beam, candidates, p.Width); err != nil {
				return err
			}
			candidates = nil
			for _, item := range beam {
				for _, action := range item.Config.legal() {
					candidates = append(candidates, Item{item.Config.after(action), append(slices.Clone(item.Actions), action), item.Score + score(item.Config)[action]})
				}
			}
		}
		return nil
	}).On(seed,
		trial.Inputs[problem]{Name: "short searches", Sizes: []int{1, 2, 3, 4, 5}, Tries: 12, Draw: draw},
		trial.Inputs[problem]{Name: "long searches", Sizes: []int{16}, Tries: 2, Draw: draw})
}

func keepsBest(k int, beam, candidates []Item, width int) error {
	slices.SortStableFunc(candidates, func(a, b Item) int { return cmp.Compare(b.Score, a.Score) })
	best, right := slices.Clone(candidates[:min(width, len(candidates))]), true
	for rank, item := range beam {
		i := slices.IndexFunc(candidates, func(c Item) bool { return slices.Equal(c.Actions, item.Actions) })
		if right = i >= 0 && rank < len(best) && item.Score == best[rank].Score && item.Score == candidates[i].Score; !right {
			break
		}
		if err := trial.Same("The state of the item "+spell(item.Actions)+":", candidates[i].Config, item.Config); err != nil {
			return err
		}
		candidates = slices.Delete(candidates, i, i+1)
	}
	if right && len(beam) == len(best) {
		return nil
	}
	list := func(items []Item) (text string) {
		for _, item := range items {
			text += fmt.Sprintf("%s %g   ", spell(item.Actions), item.Score)
		}
		return strings.TrimSpace(text)
	}
	return trial.Mismatch(fmt.Sprintf("The actions and scores of beams[%d]:", k), list(best), list(beam))
}
