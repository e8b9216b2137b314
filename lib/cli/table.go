package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/trellis/trellis/experiments"
	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/result"
	"github.com/trellis/trellis/lib/study"
	"github.com/trellis/trellis/lib/view"
)

type tableFlags struct {
	runner                         study.Runner
	run, record, verify, asJSON    bool
	format                         string
	rows, tasks, headings, corpora []string
}

func tableCommand() *cobra.Command {
	var f tableFlags
	cmd := &cobra.Command{
		Use:     "table [NAME]",
		Short:   "Show a results table, or train it yourself",
		Long:    "Show published figures beside the recorded ones. With --run, train what your store lacks, and add your own.",
		Example: "  trellis table wll-vs-sll\n  trellis table ner --run --rows lample --corpus conll2003=DIR\n  trellis table ner --verify --rows lin\n  trellis table taggers --run --slurm",
		Args:    cobra.MaximumNArgs(1),
	}
	flags, profile := cmd.Flags(), profileFlag(cmd, model.Standard)
	flags.BoolVar(&f.run, "run", false, "train what your store lacks, and show your figures too")
	flags.IntVar(&f.runner.Seeds, "seeds", 0, "seeds for each of your figures (default: as many as the recorded one has, or 1 with --verify)")
	flags.StringSliceVar(&f.rows, "rows", nil, "only the rows with these `names`")
	flags.StringSliceVar(&f.tasks, "task", nil, "only the columns of these `tasks`")
	flags.StringArrayVar(&f.headings, "column", nil, "only the column with this `heading`; may be repeated")
	flags.StringArrayVar(&f.corpora, "corpus", nil, "add a column on your copy of a licensed corpus, as `NAME=DIR`")
	flags.BoolVar(&f.verify, "verify", false, "train the recorded cells again, and say whether each falls within the range of its recorded seeds")
	flags.BoolVar(&f.record, "record", false, "run the cells that have no recorded figure, or one with too few seeds, and write them to reports/")
	flags.BoolVar(&f.runner.Again, "again", false, "with --record, also replace recorded figures")
	flags.StringVar(&f.format, "format", "text", "text, json, csv, md, tex or html")
	flags.BoolVar(&f.asJSON, "json", false, "the same as --format json")
	dispatchFlags(cmd, &f.runner.Dispatch)
	cmd.MarkFlagsMutuallyExclusive("verify", "record")
	cmd.MarkFlagsMutuallyExclusive("verify", "corpus")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if f.runner.Profile, f.runner.Log = *profile, cmd.ErrOrStderr(); f.asJSON {
			f.format = "json"
		}
		if f.record {
			f.run = true
			f.runner.Record = "reports"
			f.runner.Tables = experiments.Tables()
		}
		f.run = f.run || f.verify || f.runner.Slurm || f.runner.Stored
		if err := completeDispatch(&f.runner.Dispatch); err != nil {
			return err
		}
		if len(args) == 0 && f.run {
			return usageError{errors.New("name the table to run")}
		}
		if len(args) == 0 {
			return listTables(cmd.OutOrStdout(), f.format == "json")
		}
		t, err := f.choose(args[0])
		if err != nil {
			return usageError{err}
		}
		if f.verify {
			return f.runVerify(cmd, t)
		}
		var shown result.Table
		if f.run {
			shown, err = f.runner.Run(cmd.Context(), t)
		} else {
			shown, err = t.Show()
		}
		if err != nil {
			return unlessDispatched(err)
		}
		return view.WriteTable(cmd.OutOrStdout(), shown, f.format)
	}
	return cmd
}

func (f tableFlags) runVerify(cmd *cobra.Command, t study.Table) error {
	checks, err := f.runner.Verify(cmd.Context(), t)
	if err != nil {
		return unlessDispatched(err)
	}
	if f.format == "json" {
		err = writeJSON(cmd.OutOrStdout(), checks)
	} else {
		_, err = fmt.Fprintln(cmd.OutOrStdout(), checks.Summary())
	}
	return cmp.Or(err, checks.Err())
}

// choose gives the part of a table that the flags ask for.
func (f tableFlags) choose(name string) (study.Table, error) {
	t, err := experiments.Find(name)
	switch {
	case err != nil:
		return t, err
	case !slices.Contains([]string{"text", "json", "csv", "md", "tex", "html"}, f.format):
		return t, fmt.Errorf("there is no format %q: use text, json, csv, md, tex or html", f.format)
	case f.verify && f.format != "text" && f.format != "json":
		return t, errors.New("--verify prints text or json")
	case f.verify && f.runner.Profile != model.Standard:
		return t, errors.New("--verify needs the standard profile, which the recorded runs had")
	case f.runner.Seeds < 0:
		return t, errors.New("--seeds must be at least 1")
	case (len(f.corpora) > 0 || f.runner.Jobs > 0) && !f.run:
		return t, errors.New("--corpus and --jobs need --run")
	}
	if err := refuseRepeatedKeys("--corpus", f.corpora); err != nil {
		return t, err
	}
	for _, supplied := range f.corpora {
		name, folder, _ := strings.Cut(supplied, "=")
		if folder == "" {
			return t, fmt.Errorf("--corpus %s: write NAME=DIR", supplied)
		}
		if t, err = t.WithCorpus(name, folder); err != nil {
			return t, err
		}
	}
	if len(f.tasks) > 0 {
		tasks := make([]corpus.Task, len(f.tasks))
		for i, name := range f.tasks {
			if tasks[i], err = corpus.ParseTask(name); err != nil {
				return t, err
			}
		}
		if t, err = t.On(tasks); err != nil {
			return t, err
		}
	}
	if len(f.headings) > 0 {
		if t, err = t.Under(f.headings); err != nil {
			return t, err
		}
	}
	if len(f.rows) > 0 {
		return t.Only(f.rows)
	}
	return t, nil
}

func listTables(w io.Writer, asJSON bool) error {
	type heading struct {
		Name  string `json:"name"`
		Title string `json:"title"`
	}
	var headings []heading
	out := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, t := range experiments.Tables() {
		headings = append(headings, heading{t.Name, t.Title})
	}
	if asJSON {
		return writeJSON(w, headings)
	}
	for _, h := range headings {
		fmt.Fprintf(out, "%s\t%s\n", h.Name, h.Title)
	}
	return out.Flush()
}
