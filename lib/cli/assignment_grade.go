package cli

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/trellis/trellis/internal/machine"
	"github.com/trellis/trellis/internal/output"
	"github.com/trellis/trellis/lib/classroom"
	"github.com/trellis/trellis/lib/notebook/ipynb"
)

func assignmentCheckCommand() *cobra.Command {
	var (
		options classroom.Options
		asJSON  bool
	)
	cmd := &cobra.Command{
		Use:   "check [NAME|RELEASE] NOTEBOOK",
		Short: "Check one notebook as the grader will; exits with 1 unless every exercise passes",
		Args:  cobra.RangeArgs(1, 2),
		RunE: func(cmd *cobra.Command, args []string) error {
			path := args[len(args)-1]
			n, err := ipynb.ReadFile(path)
			if err != nil {
				return err
			}
			key, err := classroom.KeyOf(n)
			if len(args) == 2 {
				key, err = findKey(cmd, args[0])
			} else if err != nil {
				err = fmt.Errorf("%s: %w: give the assignment's name before it", path, err)
			}
			if err != nil {
				return err
			}
			grader, err := newGrader(cmd, key, options)
			if err != nil {
				return err
			}
			defer grader.Close()
			report, err := grader.Grade(cmd.Context(), n)
			if err != nil {
				return err
			}
			if asJSON {
				err = writeJSON(cmd.OutOrStdout(), report)
			} else {
				_, err = fmt.Fprintln(cmd.OutOrStdout(), report)
			}
			if err == nil && slices.ContainsFunc(report.Marks, func(m classroom.Mark) bool { return m.Status != classroom.Passed }) {
				err = errors.New("not every exercise passes")
			}
			return err
		},
	}
	gradingFlags(cmd, &options)
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func assignmentGradeCommand() *cobra.Command {
	var (
		options classroom.Options
		out     string
		jobs    int
		asJSON  bool
	)
	cmd := &cobra.Command{
		Use:   "grade NAME|RELEASE DIR",
		Short: "Grade a folder of notebooks, to CSV and a feedback page each",
		Long: "Grade a folder of notebooks, to CSV and a feedback page each. Name a release's folder to use its hidden tests.\n\n" +
			"This runs students' code with your rights, unless you give --user. Read docs/teaching.md first.",
		Args: cobra.ExactArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			ctx := cmd.Context()
			if jobs < 1 {
				return usageError{errors.New("--jobs must be at least 1")}
			}
			key, err := findKey(cmd, args[0])
			if err != nil {
				return err
			}
			if out == "" {
				out = filepath.Join("out", key.Assignment+"-grades")
			}
			if err := output.Grades.Check(filepath.Join(out, "grades.csv")); err != nil {
				return err
			}
			grader, err := newGrader(cmd, key, options)
			if err != nil {
				return err
			}
			defer grader.Close()
			reports, err := grader.GradeFolder(ctx, args[1], jobs)
			if err != nil {
				return err
			}
			var table bytes.Buffer
			if err := key.WriteCSV(&table, reports); err != nil {
				return err
			}
			if err := output.Grades.WriteBytes(filepath.Join(out, "grades.csv"), table.Bytes()); err != nil {
				return err
			}
			for _, report := range reports {
				page := filepath.Join(out, "feedback", report.Student+".html")
				if err := output.Page.Write(page, func(w io.Writer) error { return key.WriteFeedback(ctx, w, report) }); err != nil {
					return err
				}
			}
			fmt.Fprintf(cmd.ErrOrStderr(), "Wrote grades.csv and %d feedback page(s) in %s\n", len(reports), out)
			if asJSON {
				return writeJSON(cmd.OutOrStdout(), reports)
			}
			_, err = table.WriteTo(cmd.OutOrStdout())
			return err
		},
	}
	gradingFlags(cmd, &options)
	cmd.Flags().StringVar(&out, "out", "", "the folder for grades.csv and feedback/ (default: out/NAME-grades)")
	cmd.Flags().StringVar(&options.User, "user", "", "run students' code as this user, such as nobody; needs root")
	cmd.Flags().IntVar(&jobs, "jobs", machine.Cores(), "the notebooks to grade at a time")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON in place of CSV")
	return cmd
}
