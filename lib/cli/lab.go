package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/trellis/trellis/lib/notebook"
)

func labCommand() *cobra.Command {
	var options notebook.LabOptions
	command := &cobra.Command{
		Use:   "lab [DIR]",
		Short: "Open the lessons, or the notebooks in DIR, in JupyterLab",
		Long: "Lab installs JupyterLab and the Go kernel into the cache folder if they are missing, and opens them.\n" +
			"A DIR that is new or empty gets a copy of the lessons. No file in it is ever replaced.\n" +
			"The server listens on 127.0.0.1 only, and asks for the token in the address that it prints. Ctrl-C stops it.",
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) > 1 {
				return usageError{fmt.Errorf("lab takes one folder at most, not %d", len(args))}
			}
			if options.Port < 0 || options.Port > 65535 {
				return usageError{fmt.Errorf("--port %d is not a port", options.Port)}
			}
			if len(args) == 1 {
				options.Dir = args[0]
			}
			return notebook.Lab(cmd.Context(), cmd.ErrOrStderr(), options)
		},
	}
	command.Flags().IntVar(&options.Port, "port", 0, "the port to listen on (default: the first free one from 8888)")
	command.Flags().BoolVar(&options.NoBrowser, "no-browser", false, "print the address without opening a browser")
	return command
}
