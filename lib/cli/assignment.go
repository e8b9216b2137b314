package cli

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/trellis/trellis/lib/classroom"
	"github.com/trellis/trellis/notebooks/assignments"
)

func assignmentCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "assignment",
		Short: "List, release, check and grade the course's assignments",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(assignmentListCommand(), assignmentReleaseCommand(), assignmentCheckCommand(), assignmentGradeCommand())
	return cmd
}

func assignmentListCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "list",
		Short: "List the assignments, with the points of their exercises and questions",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			masters, err := assignments.List()
			if err != nil {
				return err
			}
			if asJSON {
				return writeJSON(cmd.OutOrStdout(), masters)
			}
			out := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
			for _, m := range masters {
				var parts []string
				for _, e := range m.Exercises {
					parts = append(parts, fmt.Sprintf("%s %g", e.Name, e.Points))
				}
				for _, q := range m.Questions {
					parts = append(parts, fmt.Sprintf("%s %g (written)", q.Name, q.Points))
				}
				fmt.Fprintf(out, "%s\t%s\n\t  %s\n", m.Name, m.Title, strings.Join(parts, ", "))
			}
			return out.Flush()
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func assignmentReleaseCommand() *cobra.Command {
	var (
		out, blind string
		seed       uint64
		noVerify   bool
	)
	cmd := &cobra.Command{
		Use:   "release NAME|MASTER.ipynb",
		Short: "Make the student's copy, the solution, an nbgrader course and a Gradescope autograder",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			ctx, log := cmd.Context(), cmd.ErrOrStderr()
			master, err := findMaster(args[0])
			if err != nil {
				return err
			}
			if !cmd.Flags().Changed("seed") {
				seed = rand.Uint64N(1 << 53) // which any reader of JSON holds exactly
			}
			key, err := master.Key(ctx, seed, blind, log)
			if err != nil {
				return err
			}
			out = cmp.Or(out, filepath.Join("out", master.Name))
			if err := master.Release(ctx, key, out, classroom.ReleaseOptions{Unverified: noVerify, Log: log}); err != nil {
				return err
			}
			fmt.Fprintf(log, "Release %s has the seed %d. Give students only %s\n", key.Release, seed, filepath.Join(out, "student", master.Name+".ipynb"))
			fmt.Fprintln(cmd.OutOrStdout(), out)
			return nil
		},
	}
	cmd.Flags().StringVar(&out, "out", "", "a new or empty folder for the release (default: out/NAME)")
	cmd.Flags().Uint64Var(&seed, "seed", 0, "the seed of the hidden tests (default: a random one)")
	cmd.Flags().StringVar(&blind, "blind", "", "your own blind test file, with a word, a part of speech and a chunk tag on each line")
	cmd.Flags().BoolVar(&noVerify, "no-verify", false, "do not first grade the solution and the student's copy")
	return cmd
}

// findMaster takes an assignment's name, or the path of a notebook.
func findMaster(name string) (*classroom.Master, error) {
	if strings.HasSuffix(name, ".ipynb") {
		return classroom.ReadMaster(os.DirFS(filepath.Dir(name)), filepath.Base(name))
	}
	master, err := assignments.Find(name)
	if err != nil {
		return nil, usageError{err}
	}
	return master, nil
}

// findKey takes what findMaster does, and gives the key of seed 0; or it takes a release's folder.
// An assignment's name wins over a folder of that name that is no release.
func findKey(cmd *cobra.Command, name string) (*classroom.Key, error) {
	key, notRelease := classroom.ReadKey(name)
	if !errors.Is(notRelease, classroom.ErrNoKey) {
		return key, notRelease
	}
	master, err := findMaster(name)
	if err != nil {
		if strings.ContainsRune(name, filepath.Separator) && !strings.HasSuffix(name, ".ipynb") {
			return nil, notRelease
		}
		return nil, err
	}
	fmt.Fprintln(cmd.ErrOrStderr(), "No release's folder was named, so the hidden tests have the public seed 0.")
	return master.Key(cmd.Context(), 0, "", cmd.ErrOrStderr())
}

func gradingFlags(cmd *cobra.Command, options *classroom.Options) {
	cmd.Flags().Float64Var(&options.Seconds, "seconds", 0, "the processor time for each exercise (default: what its check says, usually 10)")
	cmd.Flags().IntVar(&options.Megabytes, "megabytes", 0, "the memory for each exercise (default: what its check says, usually 512)")
}

func newGrader(cmd *cobra.Command, key *classroom.Key, options classroom.Options) (*classroom.Grader, error) {
	if !(options.Seconds >= 0) || options.Megabytes < 0 {
		return nil, usageError{errors.New("--seconds and --megabytes must be positive")}
	}
	options.Log = cmd.ErrOrStderr()
	return classroom.NewGrader(cmd.Context(), key, options)
}
