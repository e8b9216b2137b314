package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/trellis/trellis/lib/serve"
	"github.com/trellis/trellis/lib/store"
)

func serveCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "serve DIR",
		Short: "Answer over HTTP with the model in a run's folder",
		Long: "POST /predict takes {\"text\": \"...\"}, or an array of such objects, and gives the JSON of predict --to jsonl.\n" +
			"The page at / draws the structure of a typed sentence. The server's address is printed once it listens.",
		Example: "  trellis serve out/ner\n  curl -d '{\"text\": \"Mira left York.\"}' localhost:8000/predict",
		Args:    argumentCount(1, 1),
	}
	var options serve.Options
	flags := cmd.Flags()
	flags.StringVar(&options.Address, "address", serve.DefaultAddress, "listen on this `host:port`; the port 0 is any that is free, and the host 0.0.0.0 lets other machines in")
	flags.Int64Var(&options.MaxBytes, "max-bytes", serve.DefaultMaxBytes, "refuse a request of more than `n` bytes")
	flags.DurationVar(&options.Timeout, "timeout", serve.DefaultTimeout, "give up on a request after this `time`")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if options.MaxBytes <= 0 || options.Timeout <= 0 {
			return usageError{errors.New("--max-bytes and --timeout must be above 0")}
		}
		m, err := store.Open(args[0])
		if err != nil {
			return err
		}
		server, err := serve.Start(m, options)
		if err != nil {
			return err
		}
		if !server.Loopback {
			fmt.Fprintln(cmd.ErrOrStderr(), "note: other machines can reach this server, which has no password and no encryption")
		}
		fmt.Fprintln(cmd.OutOrStdout(), server.URL)
		return server.Wait(cmd.Context())
	}
	return cmd
}
