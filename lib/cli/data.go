package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/trellis/trellis/data"
	"github.com/trellis/trellis/lib/corpus"
)

func dataCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "data",
		Short: "List, fetch and describe corpora",
		Args:  cobra.ArbitraryArgs,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) > 0 {
				return usageError{fmt.Errorf("unknown command %q: data has list, get, stats and mirror", args[0])}
			}
			return cmd.Help()
		},
	}
	cmd.AddCommand(dataListCommand(), dataGetCommand(), dataStatsCommand(), dataMirrorCommand())
	return cmd
}

func dataListCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "list", Short: "List the corpora, with their tasks, sizes and licences", Args: argumentCount(0, 0)}
	asJSON := cmd.Flags().Bool("json", false, "print one JSON value")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if *asJSON {
			return json.NewEncoder(cmd.OutOrStdout()).Encode(data.List())
		}
		table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
		fmt.Fprintln(table, "NAME\tTASKS\tMB\tCACHED\tLICENCE\tWHAT")
		for _, e := range data.List() {
			tasks, cached := strings.ReplaceAll(strings.Trim(fmt.Sprint(e.Tasks), "[]"), " ", ","), "no"
			if e.Bytes == 0 {
				tasks = string(e.Tasks[0]) + " and all others"
			}
			if e.Cached {
				cached = "yes"
			}
			fmt.Fprintf(table, "%s\t%s\t%.1f\t%s\t%s\t%s\n", e.Name, tasks, float64(e.Bytes)/1e6, cached, e.Licence, e.Summary)
		}
		return table.Flush()
	}
	return cmd
}

func dataGetCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "get NAME",
		Short:   "Fetch a corpus, or glove, gazetteers or text, into the cache",
		Example: "  trellis data get conll2000\n  trellis data get glove",
		Args:    argumentCount(1, 1),
	}
	asJSON := cmd.Flags().Bool("json", false, "print one JSON value")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		entry, err := data.Get(cmd.Context(), args[0], cmd.ErrOrStderr())
		if err != nil {
			return err
		}
		if *asJSON {
			return json.NewEncoder(cmd.OutOrStdout()).Encode(entry)
		}
		_, err = fmt.Fprintf(cmd.OutOrStdout(), "%s is ready: %s. Licence: %s\n", entry.Name, entry.Summary, entry.Licence)
		return err
	}
	return cmd
}

// dataStats is what data stats prints.
type dataStats struct {
	Format corpus.Format `json:"format"` // "catalogue" for a corpus given by name
	Task   corpus.Task   `json:"task,omitzero"`
	corpus.Stats
	SurfaceTokens int                     `json:"surface_tokens,omitzero"`
	Columns       []corpus.Column         `json:"columns,omitzero"`
	Scheme        string                  `json:"scheme,omitzero"`
	Splits        map[string]corpus.Stats `json:"splits,omitzero"`
	Notes         []string                `json:"notes,omitzero"`
}

func dataStatsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "stats FILE|NAME",
		Short:   "Show how a file is read, and count its sentences, tokens and labels",
		Example: "  trellis data stats toy\n  trellis data stats my.conll --json",
		Args:    argumentCount(1, 1),
	}
	options := inputFlags(cmd)
	asJSON := cmd.Flags().Bool("json", false, "print one JSON value")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		describe := describeCorpus
		if _, err := os.Stat(args[0]); err == nil || args[0] == "-" || strings.ContainsAny(args[0], "./") {
			describe = describeFile
		}
		stats, err := describe(cmd, args[0], *options)
		if err != nil {
			return err
		}
		if *asJSON {
			return json.NewEncoder(cmd.OutOrStdout()).Encode(stats)
		}
		return stats.print(cmd.OutOrStdout())
	}
	return cmd
}

func describeFile(_ *cobra.Command, path string, options corpus.Options) (dataStats, error) {
	file, err := corpus.ReadFile(path, options)
	if err != nil {
		return dataStats{}, err
	}
	stats := dataStats{
		Format: file.Format, Task: file.Task, Stats: corpus.Describe(file.Task, file.Sentences),
		SurfaceTokens: file.SurfaceTokens, Columns: file.Columns, Notes: file.Notes,
	}
	if file.Format == corpus.Columns && (file.Task == corpus.Chunk || file.Task == corpus.NER) {
		stats.Scheme = file.Scheme.String()
	}
	return stats, nil
}

func describeCorpus(cmd *cobra.Command, name string, options corpus.Options) (dataStats, error) {
	if !slices.ContainsFunc(data.List(), func(e data.Entry) bool { return strings.EqualFold(e.Name, name) }) {
		return dataStats{}, fmt.Errorf("%q is neither a file nor a corpus: trellis data list names the corpora", name)
	}
	c, err := data.Load(cmd.Context(), name, options.Task, cmd.ErrOrStderr())
	if err != nil {
		return dataStats{}, err
	}
	return dataStats{
		Format: "catalogue", Task: c.Task, Stats: corpus.Describe(c.Task, slices.Concat(c.Train, c.Dev, c.Test)), Notes: c.Notes,
		Splits: map[string]corpus.Stats{
			"train": corpus.Describe(c.Task, c.Train), "dev": corpus.Describe(c.Task, c.Dev), "test": corpus.Describe(c.Task, c.Test),
		},
	}, nil
}

func (s dataStats) print(w io.Writer) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	row := func(name, value string) {
		if value != "" {
			fmt.Fprintf(table, "%s\t%s\n", name, value)
		}
	}
	row("format", string(s.Format))
	row("columns", strings.ReplaceAll(strings.Trim(fmt.Sprint(s.Columns), "[]"), " ", ","))
	row("task", string(s.Task))
	row("scheme", s.Scheme)
	row("sentences", fmt.Sprintf("%d, the longest of %d tokens", s.Sentences, s.Longest))
	row("tokens", fmt.Sprintf("%d, of which %d differ", s.Tokens, s.Vocabulary))
	for _, name := range []string{"train", "dev", "test"} {
		if split, ok := s.Splits[name]; ok {
			row(name, fmt.Sprintf("%d sentences, %d tokens", split.Sentences, split.Tokens))
		}
	}
	var labels []string
	for _, label := range slices.Sorted(maps.Keys(s.Labels)) {
		labels = append(labels, fmt.Sprintf("%s %d", label, s.Labels[label]))
	}
	heading := "labels"
	for line := range slices.Chunk(labels, 6) {
		row(heading, strings.Join(line, "   "))
		heading = ""
	}
	if s.Unannotated > 0 {
		row("unannotated", fmt.Sprintf("%d words without a tag", s.Unannotated))
	}
	for _, note := range s.Notes {
		row("note", note)
	}
	return table.Flush()
}
