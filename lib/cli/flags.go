package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// refuseRepeats makes it an error to give two values to any flag that holds only one, in cmd and all its subcommands.
// Left alone, the last value would replace the others without a word.
func refuseRepeats(cmd *cobra.Command) {
	cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) {
		if _, isList := flag.Value.(pflag.SliceValue); !isList {
			flag.Value = &singleValue{Value: flag.Value}
		}
	})
	for _, sub := range cmd.Commands() {
		refuseRepeats(sub)
	}
}

// A singleValue is a flag's value that may be repeated, but not changed.
type singleValue struct {
	pflag.Value
	first *string
}

func (v *singleValue) Set(text string) error {
	if v.first != nil && *v.first != text {
		return fmt.Errorf("it takes one value, and already has %q", *v.first)
	}
	v.first = &text
	return v.Value.Set(text)
}

// refuseRepeatedKeys does the same for the values of a flag that are written key=value.
func refuseRepeatedKeys(flag string, pairs []string) error {
	first := map[string]string{}
	for _, pair := range pairs {
		key, value, _ := strings.Cut(pair, "=")
		key = strings.ToLower(strings.TrimSpace(key))
		if earlier, found := first[key]; found && earlier != value {
			return fmt.Errorf("%s gives %s twice, as %q and as %q", flag, key, earlier, value)
		}
		first[key] = value
	}
	return nil
}
