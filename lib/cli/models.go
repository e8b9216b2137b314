package cli

import (
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/trellis/trellis/lib/preset"
)

func modelsCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "models [PRESET]",
		Short: "List the presets, or the settings of one",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			presets := preset.List()
			if len(args) == 1 {
				p, err := preset.Find(args[0])
				if err != nil {
					return usageError{err}
				}
				presets = []preset.Preset{p}
			}
			if asJSON {
				return writeJSON(cmd.OutOrStdout(), presets)
			}
			out := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
			for _, p := range presets {
				fmt.Fprintf(out, "%s\t%s\t%s\n", p.Name, p.Family, p.Summary)
			}
			if len(args) == 1 {
				fmt.Fprint(out, "\nSettings at the standard profile, for --set:\n")
				for _, s := range presets[0].Settings {
					if s.Choices != nil {
						s.Help += " (" + strings.Join(s.Choices, ", ") + ")"
					}
					fmt.Fprintf(out, "  %s=%s\t%s\n", s.Key, s.Value, s.Help)
				}
			}
			return out.Flush()
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}
