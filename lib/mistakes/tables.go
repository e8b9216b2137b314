package mistakes

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/feature"
	"github.com/trellis/trellis/lib/metric"
	"github.com/trellis/trellis/lib/view"
)

// A grouping names the group of one item of a sentence.
type grouping func(s System, sentence int, item metric.Item) string

// counts adds up a system's items by group.
func (s System) counts(group grouping) map[string]metric.Counts {
	counts := map[string]metric.Counts{}
	for i, items := range s.items {
		add := func(items []metric.Item, one metric.Counts) {
			for _, item := range items {
				name := group(s, i, item)
				c := counts[name]
				c.Gold += one.Gold
				c.Predicted += one.Predicted
				c.Correct += one.Correct
				counts[name] = c
			}
		}
		add(items.Gold, metric.Counts{Gold: 1})
		add(items.Predicted, metric.Counts{Predicted: 1})
		add(s.right[i], metric.Counts{Correct: 1})
	}
	return counts
}

// scoresBy is a table for each system, with a row for each group in order that has any item.
func (r *Report) scoresBy(heading string, order []string, group grouping) view.View {
	var tables []view.View
	for i, s := range r.Systems {
		counts := s.counts(group)
		var rows [][]string
		for _, name := range order {
			if c, ok := counts[name]; ok {
				scores := c.Scores(metric.F1)
				rows = append(rows, []string{name, strconv.Itoa(c.Gold), percent(scores.Precision, c.Predicted), percent(scores.Recall, c.Gold), percent(scores.F1, 1)})
			}
		}
		tables = append(tables, view.Titled(r.names()[i], view.Grid([]string{heading, "Gold", "Precision", "Recall", "F1"}, rows)))
	}
	return view.Beside(tables...)
}

// percent writes a share of so many items.
func percent(share float64, items int) string {
	if items == 0 {
		return "–"
	}
	return fmt.Sprintf("%.2f", share)
}

// labelOf names the items that have no label, such as a segmenter's words.
func labelOf(item metric.Item) string { return cmp.Or(item.Label, "(unlabelled)") }

// labels are those of the gold and of every system, with the commonest in the gold first.
func (r *Report) labels() []string {
	gold := map[string]int{}
	for _, s := range r.Systems {
		for label, c := range s.counts(byLabel) {
			gold[label] = c.Gold
		}
	}
	return slices.SortedFunc(maps.Keys(gold), func(a, b string) int { return cmp.Or(gold[b]-gold[a], strings.Compare(a, b)) })
}

func byLabel(_ System, _ int, item metric.Item) string { return labelOf(item) }

// byLength groups items by a length. Each of ends is the greatest length of a group, and the last group has the rest.
func (r *Report) byLength(heading string, ends []int, length func(sentence int, item metric.Item) int) view.View {
	var names []string
	least := 1
	for _, end := range ends {
		if end == least {
			names = append(names, strconv.Itoa(end))
		} else {
			names = append(names, fmt.Sprintf("%d to %d", least, end))
		}
		least = end + 1
	}
	names = append(names, fmt.Sprintf("%d or more", least))
	return r.scoresBy(heading, names, func(_ System, sentence int, item metric.Item) string {
		group, _ := slices.BinarySearch(ends, length(sentence, item))
		return names[group]
	})
}

func (r *Report) lengthTables() []view.View {
	tables := []view.View{r.byLength("Words in the sentence", []int{10, 20, 30, 40}, func(sentence int, _ metric.Item) int {
		return len(r.Gold[sentence].Words)
	})}
	switch r.Task {
	case corpus.POS:
		return tables
	case corpus.Dependency:
		return append(tables, r.byLength("Length of the arc", []int{1, 2, 6}, func(_ int, arc metric.Item) int {
			if arc.Head == 0 {
				return 1
			}
			return max(arc.Head-arc.End, arc.End-arc.Head)
		}))
	}
	return append(tables, r.byLength("Length of the span", []int{1, 2, 4, 8}, func(_ int, span metric.Item) int { return span.End - span.Start }))
}

func (r *Report) unknownWords() view.View {
	if slices.ContainsFunc(r.Systems, func(s System) bool { return s.known == nil }) {
		return view.Text("A model here keeps no table of words. Give its training file with `--train` to see these scores.")
	}
	groups := []string{"all known", "any unknown"}
	return r.scoresBy("Words", groups, func(s System, sentence int, item metric.Item) string {
		if slices.ContainsFunc(r.words(sentence, item), func(word string) bool { return !s.known[feature.Normal(word)] }) {
			return groups[1]
		}
		return groups[0]
	})
}

// mostLabels is how many labels a confusion matrix shows apart.
const mostLabels = 50

// confusion counts partners by their gold label, in rows, and their predicted label. An empty cell is NaN.
func (s System) confusion(labels []string) (names []string, cells [][]float64) {
	const others, none = "(others)", "(none)"
	names = slices.Clone(labels)
	if len(labels) > mostLabels {
		names = append(names[:mostLabels], others)
	}
	place := func(item metric.Item) int { return min(slices.Index(labels, labelOf(item)), mostLabels) }
	if s.Count(Missed)+s.Count(Spurious) > 0 {
		names = append(names, none)
	}
	for range names {
		cells = append(cells, slices.Repeat([]float64{math.NaN()}, len(names)))
	}
	add := func(row, column int) {
		if math.IsNaN(cells[row][column]) {
			cells[row][column] = 0
		}
		cells[row][column]++
	}
	for _, item := range slices.Concat(s.right...) {
		add(place(item), place(item))
	}
	for _, m := range slices.Concat(s.Mistakes...) {
		switch m.Kind {
		case Missed:
			add(place(m.Gold), len(names)-1)
		case Spurious:
			add(len(names)-1, place(m.Predicted))
		default:
			add(place(m.Gold), place(m.Predicted))
		}
	}
	return names, cells
}
