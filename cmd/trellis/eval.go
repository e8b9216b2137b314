package main

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/metric"
)

func evalCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "eval GOLD [PRED]",
		Short: "Score predictions as the shared tasks' scripts do",
		Long: `Score predictions as the shared tasks' scripts do.

With one file, its last two columns of tags are the gold and the prediction, as conlleval reads them.
Chunks and entities print conlleval's report, and semantic roles that of the CoNLL-2005 scorer.`,
		Example: "  trellis eval --task ner gold.conll predicted.conll\n  trellis predict run test.txt | trellis eval - --json",
		Args:    argumentCount(1, 2),
	}
	options, flags := inputFlags(cmd), cmd.Flags()
	asJSON := flags.Bool("json", false, "print one JSON value")
	strict := flags.Bool("strict", false, "count only the spans that keep to the tag scheme, where conlleval repairs the others")
	var scheme *corpus.Scheme
	flags.Func("scheme", "the tag `scheme`: iob1, iob2 or iobes (default: that of the gold tags)", func(name string) error {
		scheme = new(corpus.Scheme)
		return scheme.UnmarshalText([]byte(name))
	})
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		gold, predicted := args[0], ""
		if len(args) == 2 {
			predicted = args[1]
		}
		if gold == "-" && predicted == "-" {
			return usageError{errors.New("only one of GOLD and PRED can be standard input")}
		}
		pair, err := corpus.ReadPair(gold, predicted, *options)
		if err != nil {
			return err
		}
		if scheme != nil {
			pair.Scheme = *scheme
		}
		if (*strict || scheme != nil) && pair.GoldTags == nil {
			return usageError{fmt.Errorf("--strict and --scheme are for chunks and entities, not the task %s", pair.Task)}
		}
		evaluation, err := metric.Evaluate(pair, *strict)
		if err != nil {
			return err
		}
		for _, note := range evaluation.Notes {
			fmt.Fprintln(cmd.ErrOrStderr(), "note:", note)
		}
		if *asJSON {
			return json.NewEncoder(cmd.OutOrStdout()).Encode(evaluation)
		}
		_, err = fmt.Fprint(cmd.OutOrStdout(), evaluation.Report)
		return err
	}
	return cmd
}
