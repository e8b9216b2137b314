package cli

import (
	"flag"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/predict"
	"github.com/trellis/trellis/lib/preset"
	"github.com/trellis/trellis/lib/result"
)

const (
	module  = "github.com/trellis/trellis"
	apiFile = "../../api.txt"
)

var update = flag.Bool("update", false, "add what is new to api.txt, and rewrite docs/presets.md")

// TestCommandsKeepWorking fails if a line of api.txt no longer holds. -update adds lines, and never removes one.
// What Go programs may rely on is what the manual shows, which TestTheManualsGoCompiles checks.
func TestCommandsKeepWorking(t *testing.T) {
	presets := preset.List()
	now := slices.Concat(commandLines(rootCommand()), presetLines(presets),
		jsonLines("json document ", reflect.TypeFor[predict.Document](), nil),
		jsonLines("json run ", reflect.TypeFor[result.Run](), nil),
		jsonLines("json analysis ", reflect.TypeFor[result.Analysis](), nil))
	recorded := strings.Split(strings.TrimSpace(string(must(os.ReadFile(apiFile)))), "\n")
	for _, line := range recorded {
		if !slices.Contains(now, line) && !isAccepted(line, presets) {
			t.Errorf("this breaks scripts that use %q", line)
		}
	}
	all := slices.Compact(slices.Sorted(slices.Values(slices.Concat(recorded, now))))
	if *update {
		must(0, os.WriteFile(apiFile, []byte(strings.Join(all, "\n")+"\n"), 0o600))
	} else if len(all) > len(recorded) {
		t.Errorf("api.txt lacks %d lines: if they are to be kept for good, run make update", len(all)-len(recorded))
	}
}

func presetLines(presets []preset.Preset) (lines []string) {
	for _, p := range presets {
		lines = append(lines, "preset "+p.Name)
		for _, s := range p.Settings {
			for _, choice := range append([]string{""}, s.Choices...) {
				lines = append(lines, "setting "+p.Family+" "+s.Key+"="+choice)
			}
		}
	}
	return lines
}

// isAccepted reports whether some preset of the family takes a line's setting, although none lists it:
// it may be another name for a listed one, or be read only beside another setting.
func isAccepted(line string, presets []preset.Preset) bool {
	words := strings.Fields(line)
	if len(words) != 3 || words[0] != "setting" {
		return false
	}
	trials := []string{words[2]}
	if strings.HasSuffix(words[2], "=") {
		trials = nil
		for _, value := range []string{"1", "0.5", "true", "builtin", "chain", "graph", "spans"} {
			trials = append(trials, words[2]+value)
		}
	}
	for _, beside := range [][]string{nil, {"features=gazetteer"}} {
		for _, p := range presets {
			takes := func(setting string) bool {
				_, err := p.Recipe(model.Standard, 1, append(beside, setting)...)
				return err == nil
			}
			if p.Family == words[1] && slices.ContainsFunc(trials, takes) {
				return true
			}
		}
	}
	return false
}

func commandLines(cmd *cobra.Command) []string {
	lines := []string{"command " + cmd.CommandPath()}
	cmd.Flags().VisitAll(func(f *pflag.Flag) {
		if !f.Hidden {
			lines = append(lines, strings.TrimSuffix(fmt.Sprintf("%s --%s -%s", lines[0], f.Name, f.Shorthand), " -"))
		}
	})
	for _, sub := range cmd.Commands() {
		if !sub.Hidden {
			lines = append(lines, commandLines(sub)...)
		}
	}
	return lines
}

// jsonLines has a line for each field that --json prints of a type, at any depth. within are the types around it.
func jsonLines(prefix string, t reflect.Type, within []reflect.Type) (lines []string) {
	for t.Kind() == reflect.Slice || t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if t.Kind() != reflect.Struct || slices.Contains(within, t) {
		return nil
	}
	for _, field := range reflect.VisibleFields(t) {
		if key, _, _ := strings.Cut(field.Tag.Get("json"), ","); key != "" && key != "-" {
			lines = append(lines, prefix+key)
			lines = append(lines, jsonLines(prefix+key+".", field.Type, append(within, t))...)
		}
	}
	return lines
}
