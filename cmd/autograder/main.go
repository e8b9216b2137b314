// Autograder is the program in a release's gradescope.zip.
//
//	autograder RELEASE                         fetches and compiles what the checks need
//	autograder RELEASE SUBMISSION RESULTS.json grades the one notebook in a folder
//
// It writes the results in Gradescope's format. Run by root, it runs the student's code as the user nobody.
package main

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/trellis/trellis/internal/cache"
	"github.com/trellis/trellis/lib/classroom"
)

type results struct {
	Score  float64 `json:"score"`
	Output string  `json:"output"`
	// Gradescope reads Output as HTML unless this says otherwise, and Output may quote a student's text.
	OutputFormat string `json:"output_format"`
	Tests        []test `json:"tests,omitzero"`
}

type test struct {
	Name       string  `json:"name"`
	Score      float64 `json:"score"`
	MaxScore   float64 `json:"max_score"`
	Status     string  `json:"status"`
	Output     string  `json:"output"`
	Visibility string  `json:"visibility"`
}

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 && len(os.Args) != 4 {
		log.Fatal("usage: autograder RELEASE [SUBMISSION RESULTS.json]")
	}
	if err := run(context.Background(), os.Args[1], os.Args[2:]); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, release string, paths []string) error {
	key, err := classroom.ReadKey(release)
	if err != nil {
		return err
	}
	options := classroom.Options{Log: os.Stderr}
	if os.Geteuid() == 0 {
		options.User = "nobody"
	}
	grader, err := classroom.NewGrader(ctx, key, options)
	if err != nil {
		return err
	}
	defer grader.Close()
	if len(paths) == 0 {
		return nil
	}

	var out results
	if files, err := classroom.Notebooks(paths[0], os.Stderr); err != nil {
		return err
	} else if len(files) != 1 {
		out.Output = fmt.Sprintf("Submit exactly one notebook, such as %s.ipynb. This submission has %d.", key.Assignment, len(files))
	} else if reports, err := grader.GradeFolder(ctx, paths[0], 1); err != nil {
		return err
	} else {
		out = resultsOf(key, reports[0])
	}
	out.OutputFormat = "text"
	content, err := json.Marshal(out)
	if err != nil {
		return err
	}
	return cache.WriteBytes(paths[1], content)
}

func resultsOf(key *classroom.Key, report classroom.Report) results {
	out := results{Score: report.Earned, Output: strings.Join(report.Notes, "\n")}
	for i, mark := range report.Marks {
		t := test{mark.Name, mark.Earned, mark.Points, "failed", fmt.Sprintf("%s. %s", strings.ToUpper(string(mark.Status)), mark.Details()), "visible"}
		if mark.Status == classroom.Passed {
			t.Status = "passed"
		}
		if key.Exercises[i].Blind { // Otherwise students could print the file, or tune on it.
			t.Visibility = "after_published"
		}
		out.Tests = append(out.Tests, t)
	}
	return out
}
