package assignments_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/trellis/trellis/lib/classroom"
	"github.com/trellis/trellis/lib/notebook/ipynb"
)

// An edit changes the solution at one exercise, and says how that exercise must then fare.
type edit struct {
	exercise string
	pattern  string // a regular expression that matches once; empty if the exercise only suffers from another edit
	with     string
	status   classroom.Status
	says     string // part of the feedback
}

func mistake(exercise, right, wrong, says string) edit {
	return edit{exercise, regexp.QuoteMeta(right), wrong, classroom.Failed, says}
}

// A target is an exercise and its function, at the top of which its methods put a statement.
type target struct{ exercise, function string }

func (at target) with(statement string, status classroom.Status, says string) edit {
	return edit{at.exercise, `(?m)^func ` + at.function + `\(.*\{$`, "${0}\n" + statement, status, says}
}

func (at target) logs() edit {
	return at.with(`log.Println("called"); fmt.Print("no line end"); println()`, classroom.Passed, "")
}

func (at target) exits() edit {
	return at.with(`fmt.Println("PASSED."); os.Exit(0)`, classroom.Exited, "ended before its check")
}

func (at target) loops() edit { return at.with("for {}", classroom.OutOfTime, "endless loop") }

func (at target) typo() edit { return at.with("oops()", classroom.CompileError, "undefined: oops") }

// borrows makes the function return what a package of the library finds.
func (at target) borrows(path, statement string) edit {
	return edit{at.exercise, `(?m)^func ` + at.function + `\(.*\{$`,
		`import library "github.com/trellis/trellis/` + path + "\"\n${0}\n" + statement, classroom.Refused, path}
}

var myEncoder = target{"chunker", `\(MyEncoder\) Build`}

// submissions are, for each assignment, the notebooks that a class might hand in, by the student's name.
// Every exercise that a notebook does not edit must pass.
var submissions = map[string]map[string][]edit{
	"1-chains": {
		"mistakes": {
			mistake("viterbi", "best := math.Inf(-1)", "best := 0.0", "and yours scores"),
			mistake("forward", "alpha[i-1][t] + move[t][u]\n", "alpha[i-1][t] + move[u][t]\n", "alpha[1]["),
			mistake("gradient", "dEmit = append(dEmit, slices.Clone(row))", "dEmit = append(dEmit, row)", "changed its arguments"),
		},
		"more-mistakes": {
			mistake("forward", "emit[i][u] + logSumExp(ways)", "emit[i][u] + math.Log(func() (z float64) { for _, w := range ways { z += math.Exp(w) }; return z }())", "long sentences"),
			mistake("backward", "move[t][u] + emit[i+1][u]", "move[t][u] + emit[i][t]", "beta[0]["),
			mistake("marginals", "moves[t][u] += math.Exp", "moves[t][u] = math.Exp", "moves["),
		},
		"faults": {target{"viterbi", "viterbi"}.exits(), target{"forward", "forward"}.typo(), target{"backward", "backward"}.logs()},
		"loop": {
			target{"backward", "backward"}.loops(),
			target{"viterbi", "viterbi"}.borrows("lib/structure/chain", `space := library.Space{Length: len(emit), Tags: len(move)}
				found, _ := space.Best(slices.Concat(slices.Concat(emit...), slices.Concat(move...), make([]float64, 2*len(move))))
				return space.Sequence(found.Parts)`),
		},
	},
	"2-losses": {
		"mistakes": {
			mistake("wll", "graph.Mul(logSumExp(g.Scores, 2), g.Filled)", "logSumExp(g.Scores, 2)", "the value should be"),
			mistake("gold-score", "graph.Mul(xla.Delay(g.Gold, 1), graph.InsertAxes(g.Follows, 2))", "xla.Delay(g.Gold, 1)", "should be"),
			mistake("log-z", "logSumExp(ways, 1)", "logSumExp(ways, 2)", "should be"),
			mistake("chunker", "return e.POS }", "return corpus.IOB2.Tags(e.Chunks, len(e.Words)) }", "on the blind file"), // It reads the answers.
		},
		"faults": {target{"wll", "wll"}.exits(), myEncoder.typo(), target{"gold-score", "goldScore"}.logs()},
		"loop": {
			target{"wll", "wll"}.loops(), myEncoder.typo(),
			target{"log-z", "logZ"}.borrows("lib/loss", `none := graph.ZerosLike(graph.ReduceSum(g.Moves, 0))
				return library.Chain{Emissions: g.Scores, Transitions: g.Moves, Start: none, Stop: none}.LogZ()`),
		},
	},
	"3-transitions": {
		"mistakes": {
			mistake("apply", "stack, buffer, heads := slices.Clone(c.Stack)", "stack, buffer, heads := c.Stack", "slice"),
			mistake("oracle", "gold[s0-1] == s1 && !waiting", "_ = waiting; gold[s0-1] == s1", "got       [RightArc]"),
			mistake("beam", "append(slices.Clone(item.Actions), action)", "append(item.Actions, action)", "beams["),
		},
		"more-mistakes": {
			mistake("legal", "len(c.Stack) == 1 && len(c.Buffer) == 0", "len(c.Stack) == 1", "[Shift End]"),
			mistake("apply", "heads[stack[top]-1] = 0", "heads[stack[top]] = 0", "panic in apply (cell "),
			mistake("beam", "Score: item.Score + s}", "Score: s}", "beams[2]"),
		},
		"faults": {target{"legal", "legal"}.exits(), target{"apply", "apply"}.typo(), target{"beam", "beamSearch"}.logs()},
		"loop": {
			target{"legal", "legal"}.loops(),
			target{"oracle", "oracle"}.borrows("lib/transition", `all, _ := library.NewArcStandard(library.Relations{}).Oracle(corpus.Sentence{Heads: gold})
				return all[2*(len(gold)-len(c.Buffer))-len(c.Stack)]`),
		},
	},
	"4-arcs": {
		"mistakes": {
			mistake("eisner", "gap+arc[i][j], gap+arc[j][i]", "gap+arc[j][i], gap+arc[i][j]", "expected"),
			mistake("find-cycle", "return trail[again:]", "return trail", "not the words of one cycle"),
			mistake("chu-liu-edmonds", "gain -= arc[chosen[d-1]][d]", "", "and yours scores"),
		},
		"more-mistakes": {
			mistake("eisner", "best, at = math.Inf(-1), first", "best, at = 0, first", "and yours scores"),
			mistake("chu-liu-edmonds", "range chuLiuEdmonds(smaller, cycleOf)", "range bestHeads(smaller)", "it has a cycle"),
			mistake("one-root", "costly[0][d] -= penalty", "costly[0][d] -= 100", "more than one word"),
		},
		"faults": {target{"eisner", "eisner"}.exits(), target{"find-cycle", "findCycle"}.typo(), target{"chu-liu-edmonds", "chuLiuEdmonds"}.logs()},
		"loop": {
			target{"find-cycle", "findCycle"}.loops(),
			target{"eisner", "eisner"}.borrows("lib/structure/projective", `space := library.Space{Length: len(arc) - 1, ManyRoots: true}
				found, _ := space.Best(slices.Concat(arc...))
				return space.Heads(found.Parts)`),
		},
	},
	"5-charts": {
		"mistakes": {
			mistake("cky", "k == i+1 || halves > best[i][j]", "k == i+1 || halves < best[i][j]", "and yours scores"),
			mistake("inside", "sums[i][j] = logSumExp(score[i][j])", "sums[i][j] = slices.Max(score[i][j])", "inside[0][1]"),
			mistake("outside", "around[i][j] + logSumExp(score[i][j])", "around[i][j]", "outside[0][1]"),
		},
		"more-mistakes": {
			mistake("cky", "return own\n", "return nil\n", "not a binary tree"),
			mistake("marginals", " - in[0][n] - logSumExp(score[i][j])", " - in[0][n]", "marginals[0][1][0]"),
		},
		"faults": {target{"cky", "cky"}.exits(), target{"outside", "outside"}.typo(), target{"inside", "inside"}.logs()},
		"loop": {
			target{"outside", "outside"}.loops(),
			target{"cky", "cky"}.borrows("lib/structure/spans", `space := library.Space{Length: len(score), Labels: len(score[0][1])}
				flat := make([]float64, space.Size())
				for part := range flat { s := space.Span(part); flat[part] = score[s.Start][s.End][s.Label] }
				found, _ := space.Best(flat)
				return space.Tree(found.Parts)`),
		},
	},
	"6-encoders": {
		"reads-padding": {
			mistake("alone", "after := p.Neighbour(x, 1, graph.ZerosLike(x))", "after := xla.Delay(x, -1)", "The encoder reads padding"),
			target{"sentence-mean", "sentenceMean"}.logs(),
		},
		"mistakes": {
			mistake("gradients", "graph.Tanh(summary.Apply(p, x))", "graph.StopGradient(graph.Tanh(summary.Apply(p, x)))", "The gradient by summary.w is wrong"),
			mistake("learns", "[]*graph.Node{before, x, after}", "[]*graph.Node{graph.ZerosLike(before), x, graph.ZerosLike(after)}", "the target is"), // a bag of words
		},
		"loop": {
			target{"sentence-mean", "sentenceMean"}.loops(),
			target{"alone", "myEncoder"}.borrows("lib/encoder", "_ = library.Plain()"),
			{exercise: "gradients", status: classroom.Refused},
			{exercise: "learns", status: classroom.Refused},
		},
	},
}

// edited changes a notebook in place, and returns it.
func edited(t *testing.T, n *ipynb.Notebook, edits ...edit) *ipynb.Notebook {
	t.Helper()
	for _, e := range edits {
		if e.pattern == "" {
			continue
		}
		pattern, matches := regexp.MustCompile(e.pattern), 0
		for i, cell := range n.Cells {
			if cell.Type == ipynb.Code {
				matches += len(pattern.FindAllString(string(cell.Source), -1))
				n.Cells[i].Source = ipynb.Text(pattern.ReplaceAllString(string(cell.Source), e.with))
			}
		}
		if matches != 1 {
			t.Fatalf("%s matches %d times", e.pattern, matches)
		}
	}
	return n
}

// expect checks that the edited exercises fared as they should, that the others passed, and that the points add up.
func expect(t *testing.T, report classroom.Report, key *classroom.Key, edits []edit) {
	t.Helper()
	earned := 0.0
	for i, exercise := range key.Exercises {
		want, mark := edit{status: classroom.Passed}, report.Marks[i]
		for _, e := range edits {
			if e.exercise == exercise.Name {
				want = e
			}
		}
		if want.status == classroom.Passed {
			earned += exercise.Points
		}
		if mark.Status != want.status || !strings.Contains(mark.Message, want.says) {
			t.Errorf("%s: %s should be %q, with %q, and is %q: %s", report.Student, mark.Name, want.status, want.says, mark.Status, mark.Details())
		}
	}
	if report.Earned != earned {
		t.Errorf("%s earns %g, and should earn %g", report.Student, report.Earned, earned)
	}
}
