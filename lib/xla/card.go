package xla

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A Card is an NVIDIA GPU.
type Card struct {
	Name       string  `json:"name"`
	Driver     int     `json:"driver"`     // the driver's major version
	Capability float64 `json:"capability"` // NVIDIA's compute capability, such as 8.6
	Megabytes  int     `json:"megabytes"`  // 0 if the driver does not tell
}

func (c Card) String() string {
	return fmt.Sprintf("%s (compute capability %.1f, driver %d)", c.Name, c.Capability, c.Driver)
}

// ErrNoCard says that a machine has no GPU, or shows none to this process.
var ErrNoCard = errors.New("no NVIDIA GPU was found")

// FindCard asks nvidia-smi for the machine's GPU. Of several it gives the one of the highest compute capability.
func FindCard() (Card, error) {
	if visible, set := os.LookupEnv("CUDA_VISIBLE_DEVICES"); set && slices.Contains([]string{"", "-1", "NoDevFiles"}, visible) {
		return Card{}, fmt.Errorf("%w: CUDA_VISIBLE_DEVICES hides them all", ErrNoCard)
	}
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute) // It hangs on a card that has failed.
	defer cancel()
	query := exec.CommandContext(ctx, "nvidia-smi", "--query-gpu=driver_version,compute_cap,memory.total,name", "--format=csv,noheader,nounits")
	query.WaitDelay = time.Second
	output, err := query.CombinedOutput()
	said, _, _ := strings.Cut(strings.TrimSpace(string(output)), "\n")
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return Card{}, fmt.Errorf("%w: nvidia-smi is not on the PATH", ErrNoCard)
	case strings.Contains(said, "No devices were found"):
		return Card{}, ErrNoCard
	case strings.Contains(said, "compute_cap"):
		return Card{}, fmt.Errorf("the NVIDIA driver is too old to tell the card's compute capability: install version %d or later", CUDA12.Driver)
	case err != nil:
		return Card{}, fmt.Errorf("nvidia-smi fails (%w): %s", err, strings.TrimRight(said, ". "))
	}
	var cards []Card
	for line := range strings.Lines(string(output)) {
		if card, ok := parseCard(line); ok {
			cards = append(cards, card)
		}
	}
	if cards == nil {
		return Card{}, fmt.Errorf("nvidia-smi describes no card, and says %q", said)
	}
	return slices.MaxFunc(cards, func(a, b Card) int { return cmp.Compare(a.Capability, b.Capability) }), nil
}

// parseCard reads a line such as "550.54.15, 7.5, 15360, Tesla T4".
func parseCard(line string) (card Card, ok bool) {
	fields := strings.SplitN(strings.TrimSpace(line), ", ", 4)
	if len(fields) != 4 {
		return card, false
	}
	major, _, _ := strings.Cut(fields[0], ".")
	driver, driverErr := strconv.Atoi(major)
	capability, capabilityErr := strconv.ParseFloat(fields[1], 64)
	megabytes, _ := strconv.Atoi(fields[2]) // It may be "[N/A]".
	return Card{fields[3], driver, capability, megabytes}, driverErr == nil && capabilityErr == nil
}
