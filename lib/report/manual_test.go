package report

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/trellis/trellis/experiments"
	"github.com/trellis/trellis/lib/metric"
	"github.com/trellis/trellis/lib/result"
	"github.com/trellis/trellis/lib/study"
	"github.com/trellis/trellis/lib/view"
)

var update = flag.Bool("update", false, "rewrite the figures in docs/results.md")

var recorded = sync.OnceValue(func() study.Figures { return must(study.Recorded()) })

// generated matches a part of the page that comes from the reports: its kind, and what follows that.
var generated = regexp.MustCompile(`(?s)<!-- make update writes: (\w+) ?([^\n]*?) -->\n.*?<!-- end -->`)

func TestTheManualsFiguresAreTheRecordedOnes(t *testing.T) {
	const path = "../../docs/results.md"
	writers := map[string]func(argument string) string{"tables": tableList, "best": bestScores, "table": tableColumn, "verdicts": verdicts, "seeds": sameConfigurations}
	old := string(must(os.ReadFile(path)))
	written := map[string]bool{}
	page := generated.ReplaceAllStringFunc(old, func(part string) string {
		match := generated.FindStringSubmatch(part)
		opening, _, _ := strings.Cut(part, "\n")
		written[match[1]] = true
		return opening + "\n\n" + strings.TrimSpace(writers[match[1]](match[2])) + "\n\n<!-- end -->"
	})
	if len(written) != len(writers) {
		t.Errorf("the page has only %v", written)
	}
	if typed := regexp.MustCompile(`\b\d+\.\d\d\b`).FindString(generated.ReplaceAllString(old, "")); typed != "" {
		t.Errorf("the figure %s is typed into the page, where it will go stale", typed)
	}
	if *update {
		must(0, os.WriteFile(path, []byte(page), 0o600))
	} else if page != old {
		t.Error("docs/results.md is out of date: run make update")
	}
}

func markdownTable(header string, rows []string) string {
	rule := strings.Repeat("---|", strings.Count(header, "|")+1)
	return "| " + header + " |\n|" + rule + "\n| " + strings.Join(rows, " |\n| ") + " |\n"
}

func tableList(string) string {
	s := site{recorded: recorded()}
	var rows []string
	for _, t := range experiments.Tables() {
		done, planned := s.progress(t)
		rows = append(rows, fmt.Sprintf("`%s` | %s | %d of %d", t.Name, t.Title, done, planned))
	}
	return markdownTable("Table | Asks | Figures recorded", rows)
}

// An entrant is a recorded figure, with the model that scored it.
type entrant struct {
	*result.Figure
	model string
}

func (e entrant) dev() float64 {
	return result.FigureBy(e.Runs, func(run result.Run) float64 { return run.Dev.Main() }).Mean
}

func (e entrant) String() string {
	if len(e.Runs) == 1 {
		return fmt.Sprintf("%.2f", e.Mean)
	}
	return fmt.Sprintf("%.2f ± %.2f", e.Mean, e.Spread)
}

// bestScores has a line for each corpus and task that some table trains on whole, and others for gold tags and for transformers.
func bestScores(string) string {
	var contests []string
	entrants := map[string][]entrant{}
	for _, t := range experiments.Tables() {
		for c, column := range t.Columns {
			for r, row := range t.Rows {
				figure := recorded()[t.Key(r, c)]
				if figure == nil || column.Every > 0 || column.Unlabelled {
					continue
				}
				cell := row.Cells[c]
				contest := fmt.Sprintf("`%s` | %s, %s", column.Corpus, column.Task, figure.Runs[0].Test.Measure)
				if cell.Apart == study.GoldTags || strings.Contains(cell.Settings, "tags=gold") {
					contest += ", gold tags"
				}
				if strings.Contains(cell.Settings, "pretrained=") {
					contest += ", with a transformer"
				}
				if entrants[contest] == nil {
					contests = append(contests, contest)
				}
				settings := strings.TrimSuffix(strings.TrimSuffix(cell.Settings, " "+study.Diagnose), " then")
				entrants[contest] = append(entrants[contest], entrant{figure, "`" + strings.TrimSpace(cell.Preset+" "+settings) + "`"})
			}
		}
	}
	var rows []string
	for _, contest := range contests {
		best := slices.MaxFunc(entrants[contest], func(a, b entrant) int { return cmp.Compare(a.Mean, b.Mean) })
		chosen := slices.MaxFunc(entrants[contest], func(a, b entrant) int { return cmp.Compare(a.dev(), b.dev()) })
		rows = append(rows, fmt.Sprintf("%s | %s | %s | %s", contest, best, strings.ReplaceAll(best.model, "|", `\|`), chosen))
	}
	return markdownTable("Corpus | Task and score | Highest | Its preset and settings | Of the best model on dev", rows)
}

// tableColumn takes a table's name and a column's heading, and gives that column as "trellis table" prints it.
func tableColumn(argument string) string {
	name, heading, _ := strings.Cut(argument, " ")
	table := must(must(experiments.Find(name)).Under([]string{heading}))
	table.Claims = nil
	var text strings.Builder
	must(0, view.WriteTable(&text, must(table.Fill(recorded(), nil)), "md"))
	return regexp.MustCompile(`(?m)(^\|.*\n)+`).FindString(text.String())
}

// verdicts lists the claims of all the tables that have one.
func verdicts(string) string {
	var all findings
	for _, t := range experiments.Tables() {
		must(0, all.judge(t, recorded(), func(study.Claim) bool { return true }))
	}
	var rows []string
	for _, claim := range all.tested {
		if claim.Verdict != metric.NoVerdict {
			rows = append(rows, fmt.Sprintf("%s | %+.2f | %s | %s | %s", claim.Text, claim.Mean, claim.Interval(), claim.Verdict, strings.Join(claim.Confounds, "; ")))
		}
	}
	return all.count() + "\n\n" + markdownTable("Claim | Gain | 95% interval | Verdict | Also differs", rows)
}

// sameConfigurations counts the false alarms among runs that differ only in their seeds.
func sameConfigurations(string) string {
	var figures, pairs, pairVerdicts, splits, splitVerdicts, runs, outside int
	for _, figure := range recorded() {
		seeds := figure.Runs
		if len(seeds) < 3 {
			continue
		}
		figures++
		for i := range seeds {
			for j := range i {
				pairs++
				if must(metric.GainOf(tallies(seeds[i:i+1]), tallies(seeds[j:j+1]))).Verdict != metric.NoVerdict {
					pairVerdicts++
				}
			}
			runs++
			others := result.FigureOf(slices.Delete(slices.Clone(seeds), i, i+1)...)
			if study.CheckOf(others, result.FigureOf(seeds[i])).Outcome != study.Within {
				outside++
			}
		}
		if half := len(seeds) / 2; half >= 2 {
			splits++
			if must(metric.GainOf(tallies(seeds[:half]), tallies(seeds[half:]))).Verdict != metric.CannotTell {
				splitVerdicts++
			}
		}
	}
	return markdownTable(fmt.Sprintf("Among the %d recorded figures with three seeds or more | Cases | False alarms", figures), []string{
		fmt.Sprintf("One seed against another gets a verdict | %d | %d", pairs, pairVerdicts),
		fmt.Sprintf("Half of the seeds beat the other half, which takes four seeds | %d | %d", splits, splitVerdicts),
		fmt.Sprintf("A seed is outside the range that `--verify` takes from the others | %d | %d (%.1f%%)", runs, outside, 100*float64(outside)/float64(runs)),
	})
}
