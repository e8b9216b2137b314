package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/metric"
)

func evalCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "eval GOLD [PRED]",
		Short: "Score predictions as the shared tasks' scripts do",
		Long: `Score predictions as the shared tasks' scripts do.

PRED is anything that predict writes, and the task is the one that it answers. With one file, the last column is
the prediction and the earlier one of its kind is the gold. With --model there is no PRED: the model predicts GOLD.
Chunks and entities print conlleval's report, semantic roles that of the CoNLL-2005 scorer,
dependencies that of conll18_ud_eval.py, and phrase trees that of EVALB. Notes on standard error give the rule.`,
		Example: "  trellis eval --task ner gold.conll predicted.conll\n  trellis predict run test.txt | trellis eval - --json\n  trellis eval --model run test.conll",
		Args:    argumentCount(1, 2),
	}
	options, flags := inputFlags(cmd), cmd.Flags()
	asJSON := flags.Bool("json", false, "print one JSON value")
	flags.StringVar(&options.PredictedEncoding, "pred-encoding", "", "the encoding of PRED, by `name`, if it is not that of --encoding; predict writes utf-8")
	dir := flags.String("model", "", "score the model in this run's `folder` on GOLD")
	var rule metric.Options
	flags.BoolVar(&rule.Strict, "strict", false, "count only the spans that keep to the tag scheme, where conlleval repairs the others")
	flags.BoolVar(&rule.SkipPunctuation, "no-punctuation", false, "score dependencies without punctuation")
	flags.BoolVar(&rule.Counts, "counts", false, "report dependencies as counts, not percentages")
	flags.BoolVar(&rule.ByGoldTags, "by-gold-tags", false, "score trees as training does: delete punctuation by the gold tags, count no outer bracket, skip no sentence")
	flags.Func("punctuation", "the punctuation `tags`, split by spaces, or none (default: Penn's five, PUNCT, or those whose words are marks)", func(list string) error {
		if rule.Punctuation = strings.Fields(list); list == "none" {
			rule.Punctuation = []string{}
		}
		return nil
	})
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
		pair, err := pairToScore(gold, predicted, *dir, *options)
		if err != nil {
			return err
		}
		if scheme != nil {
			pair.Scheme = *scheme
		}
		if err := checkEvalFlags(cmd, pair.Task, rule); err != nil {
			return usageError{err}
		}
		evaluation, err := metric.Evaluate(pair, rule)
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

// checkEvalFlags refuses a flag that would do nothing.
func checkEvalFlags(cmd *cobra.Command, task corpus.Task, rule metric.Options) error {
	spans, arcs := []corpus.Task{corpus.Chunk, corpus.NER}, []corpus.Task{corpus.Dependency}
	for _, flag := range []struct {
		name  string
		tasks []corpus.Task
	}{
		{"strict", spans}, {"scheme", spans}, {"no-punctuation", arcs}, {"counts", arcs},
		{"by-gold-tags", []corpus.Task{corpus.Constituency}}, {"punctuation", []corpus.Task{corpus.Constituency, corpus.Dependency}},
	} {
		if cmd.Flags().Changed(flag.name) && !slices.Contains(flag.tasks, task) {
			return fmt.Errorf("--%s is for --task %s, not %s", flag.name, strings.ReplaceAll(strings.Trim(fmt.Sprint(flag.tasks), "[]"), " ", " or "), task)
		}
	}
	switch {
	case task == corpus.Dependency && rule.Punctuation != nil && !rule.SkipPunctuation:
		return errors.New("dependencies count punctuation unless you also pass --no-punctuation")
	case rule.Counts && rule.SkipPunctuation:
		return errors.New("--counts is the official scorer's table, which always counts punctuation")
	}
	return nil
}
