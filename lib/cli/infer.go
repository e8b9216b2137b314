package cli

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/trellis/trellis/lib/structure"
	"github.com/trellis/trellis/lib/structure/problem"
)

func inferCommand() *cobra.Command {
	var k int
	cmd := &cobra.Command{
		Use:   "infer FILE",
		Short: "Run exact inference on scores given as JSON",
		Long: `Read the scores of one sentence from a JSON file ("-" is standard input), and print log Z, the entropy,
the number of legal structures, the k best, and the marginals, as JSON.

Scores are log-potentials, and null forbids a part. The field "structure" chooses the other fields:

  chain          emissions[position][tag], transitions[from][to], start[tag], stop[tag]
  segmentation   segments[start][length-1][label], transitions[from][to], start[label], stop[label]
  projective     arcs[head][dependent] with the root at 0, single_root
  nonprojective  arcs[head][dependent], single_root
  siblings       arcs[head][dependent], siblings[head][dependent][inner], single_root
  spans          spans[start][end][label]
  rules          grammar[rule] = [parent, left, right], leaves[position][symbol], root[symbol],
                 rules[start][split][end][rule]

If transitions, start, stop or root is left out, its scores are 0. single_root is true unless given.`,
		Example: `  echo '{"structure": "chain", "emissions": [[2, 1], [0, 3]], "transitions": [[0, null], [0, 0]]}' | trellis infer -`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 {
				return usageError{fmt.Errorf("infer takes one FILE, or - for standard input; got %d", len(args))}
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			if k < 1 {
				return usageError{fmt.Errorf("--k must be 1 or more, not %d", k)}
			}
			if k > problem.MostStructures {
				return usageError{fmt.Errorf("--k is %d, and the limit is %d", k, problem.MostStructures)}
			}
			return infer(cmd, args[0], k)
		},
	}
	cmd.Flags().IntVar(&k, "k", 5, "list the `n` best structures")
	cmd.Flags().Bool("json", false, "print JSON, as infer always does")
	return cmd
}

func infer(cmd *cobra.Command, name string, k int) error {
	input := cmd.InOrStdin()
	if name == "-" {
		name = "stdin"
	} else {
		file, err := os.Open(name)
		if err != nil {
			return err
		}
		defer file.Close()
		input = file
	}
	p, err := problem.Read(input, name)
	if err != nil {
		return err
	}
	answer, err := p.Solve(k)
	if errors.Is(err, structure.ErrNoStructure) {
		fmt.Fprintf(cmd.OutOrStdout(), "{\"error\":%q}\n", structure.ErrNoStructure)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return answer.Write(cmd.OutOrStdout())
}
