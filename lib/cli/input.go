package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/trellis/trellis/lib/corpus"
)

// inputFlags adds the flags that say how to read the user's files. The options are set once cmd has parsed its flags.
func inputFlags(cmd *cobra.Command) *corpus.Options {
	options, flags := &corpus.Options{}, cmd.Flags()
	flags.Func("task", "the `task`: pos, chunk, ner, segment, srl, dependency or constituency (default: what the data suggests)",
		func(name string) (err error) {
			options.Task, err = corpus.ParseTask(name)
			return err
		})
	flags.Func("format", "the files' `format`: "+formatNames()+" (default: recognised)",
		func(name string) (err error) {
			options.Format, err = corpus.ParseFormat(name)
			return err
		})
	flags.Func("columns", "what each column holds, as a `list` such as _,word,pos,ner; also xpos, chunk, segment and sentence (default: recognised)",
		func(list string) (err error) {
			options.Columns, err = corpus.ParseColumns(list)
			return err
		})
	flags.Func("tag-names", "the names of tags that Hugging Face's JSON gives as numbers, as a `list` such as O,B-PER,I-PER",
		func(list string) error {
			options.TagNames = strings.Fields(strings.ReplaceAll(list, ",", " "))
			return nil
		})
	flags.StringVar(&options.Encoding, "encoding", "", "the files' encoding, by a `name` such as latin1 or gb18030 (default: UTF-8, or what a byte-order mark says)")
	flags.IntVar(&options.Skip, "skip", 0, "pass over the first `n` lines of each file, such as a title")
	return options
}

func formatNames() string {
	var names []string
	for _, format := range corpus.Formats() {
		names = append(names, string(format))
	}
	return strings.Join(names, ", ")
}

// argumentCount makes too few or too many arguments a usage error that shows the command's form.
func argumentCount(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < least || len(args) > most {
			return usageError{fmt.Errorf("wrong number of arguments (%d): use %s", len(args), cmd.UseLine())}
		}
		return nil
	}
}
