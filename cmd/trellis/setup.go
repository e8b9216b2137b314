package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/trellis/trellis/lib/notebook"
	"github.com/trellis/trellis/lib/view"
	"github.com/trellis/trellis/lib/xla"
)

func setupCommand() *cobra.Command {
	var gpu, noJupyter bool
	cmd := &cobra.Command{
		Use:   "setup",
		Short: "Install the XLA plugin, the chart library, JupyterLab and the kernel, without root",
		Long:  "Install what Trellis needs into its cache folder (TRELLIS_HOME). What is already there is kept.",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			ctx, log := cmd.Context(), cmd.ErrOrStderr()
			if err := xla.Install(ctx, log); err != nil {
				return err
			}
			if gpu {
				if err := xla.InstallCUDA(log); err != nil {
					return err
				}
			}
			install := notebook.Install // That includes the chart library.
			if noJupyter {
				install = view.Install
			}
			if err := install(ctx, log); err != nil {
				return err
			}
			device, err := xla.Open()
			if err != nil {
				return err
			}
			fmt.Fprintf(cmd.OutOrStdout(), "Trellis is set up, and will run on the device %s.\n", device.Name)
			return nil
		},
	}
	cmd.Flags().BoolVar(&gpu, "gpu", false, "also install the CUDA plugin (Linux on x86-64, with an NVIDIA driver)")
	cmd.Flags().BoolVar(&noJupyter, "no-jupyter", false, "leave out JupyterLab and the kernel, which only notebooks need")
	return cmd
}
