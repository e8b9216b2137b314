package cli

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/trellis/trellis/internal/cache"
	"github.com/trellis/trellis/lib/corpus"
)

// The formats of word vectors.
const (
	textVectors   = "word2vec"
	binaryVectors = "word2vec-binary"
)

func convertCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "convert IN --to FORMAT",
		Short: "Write an annotated file, a folder or word vectors in another format",
		Long:  "The new file goes to standard output, or to --out. Notes count whatever is repaired or left out.",
		Example: "  trellis convert export.jsonl --to conllu > train.conllu\n" +
			"  trellis convert train.conll --to brat --out for-brat\n" +
			"  trellis convert vectors.bin --to word2vec > vectors.txt",
		Args: argumentCount(1, 1),
	}
	options := inputFlags(cmd)
	to := cmd.Flags().String("to", "", "the `format` to write: any of --format, or for word vectors "+textVectors+" or "+binaryVectors)
	out := cmd.Flags().String("out", "", "a new file to write or, for brat, a new folder, at this `path`")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		format, err := corpus.ParseFormat(*to)
		ofVectors := *to == textVectors || *to == binaryVectors
		switch {
		case *to == "":
			return usageError{errors.New("name the new format with --to")}
		case err != nil && !ofVectors:
			return usageError{fmt.Errorf("%w, %s, %s", err, textVectors, binaryVectors)}
		case format == corpus.Brat && *out == "":
			return usageError{errors.New("brat has two files for each text: name a new folder with --out")}
		}
		if _, err := os.Lstat(*out); err == nil {
			return fmt.Errorf("%s exists already: give --out a new name", *out)
		}
		if ofVectors {
			return convertVectors(cmd, args[0], *to, *out)
		}
		conversion, err := corpus.Convert(args[0], *options, format)
		if err != nil {
			return err
		}
		for _, note := range conversion.Notes {
			fmt.Fprintln(cmd.ErrOrStderr(), note)
		}
		if format == corpus.Brat {
			return conversion.WriteFolder(*out)
		}
		return writeConverted(cmd, *out, conversion.Write)
	}
	return cmd
}

func convertVectors(cmd *cobra.Command, in, to, out string) error {
	vectors, err := corpus.ReadVectors(in, nil)
	if err != nil {
		return err
	}
	if to == binaryVectors {
		return writeConverted(cmd, out, vectors.WriteBinary)
	}
	return writeConverted(cmd, out, vectors.Write)
}

// writeConverted writes to standard output if path is "". After a fault it leaves no file.
func writeConverted(cmd *cobra.Command, path string, write func(io.Writer) error) error {
	if path == "" {
		return write(cmd.OutOrStdout())
	}
	return cache.Write(path, write)
}
