package cli

import (
	"context"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/trellis/trellis/internal/kit"
	"github.com/trellis/trellis/lib/notebook"
	"github.com/trellis/trellis/lib/view"
	"github.com/trellis/trellis/lib/xla"
)

func setupCommand() *cobra.Command {
	var gpu, noJupyter bool
	cmd := &cobra.Command{
		Use:   "setup",
		Short: "Install the XLA plugin, the chart library, JupyterLab and the kernel, without root",
		Long: "Install what Trellis needs into its cache folder (TRELLIS_HOME). What is already there is kept.\n" +
			"If TRELLIS_MIRROR names a folder that 'trellis data mirror' packed, it all comes from there.",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			log := cmd.ErrOrStderr()
			if gpu { // No mirror has it, and the mirror's kit would keep pip from its index.
				if err := xla.InstallCUDA(cmd.Context(), log); err != nil {
					return err
				}
			}
			if err := kit.Use(os.Getenv("TRELLIS_MIRROR"), log); err != nil {
				return err
			}
			if err := install(cmd.Context(), log, !noJupyter); err != nil {
				return err
			}
			if _, err := xla.FindCard(); gpu && err != nil {
				_, err = fmt.Fprintln(cmd.OutOrStdout(), "Trellis is set up. It will run on the GPU of any machine that has one and shares this cache folder.")
				return err
			}
			device, err := xla.Open()
			if err != nil {
				return err
			}
			if gpu && device.Name != "cuda" {
				if _, err := xla.CheckGPU(); err != nil {
					return err
				}
			}
			fmt.Fprintf(cmd.OutOrStdout(), "Trellis is set up, and will run on the device %s.\n", device.Name)
			return nil
		},
	}
	cmd.Flags().BoolVar(&gpu, "gpu", false, "also install the CUDA plugin (Linux on x86-64; a machine with no card, such as a login node, will do)")
	cmd.Flags().BoolVar(&noJupyter, "no-jupyter", false, "leave out JupyterLab and the kernel, which only notebooks need")
	return cmd
}

// install fetches what the cache lacks of the CPU plugin, the page assets and, if asked, all that notebooks need.
func install(ctx context.Context, log io.Writer, jupyter bool) error {
	if err := xla.Install(ctx, log); err != nil {
		return err
	}
	if jupyter {
		return notebook.Install(ctx, log) // That includes the page assets.
	}
	return view.Install(ctx, log)
}
