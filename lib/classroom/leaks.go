package classroom

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Shorter runs, such as the head of a loop, are common to honest code.
const leakLength = 100 // characters, white space apart

// findLeak searches the bytes that students get, metadata included, for the release's secrets: its hidden seed, a hidden
// test, or whole lines of a solution that come to leakLength characters. A shorter solution counts only as a whole,
// and one of under 20 characters not at all. White space is ignored.
func (m *Master) findLeak(k *Key, handout []byte) error {
	var text strings.Builder
	for decoder := json.NewDecoder(bytes.NewReader(handout)); ; {
		token, err := decoder.Token()
		if err != nil {
			break
		}
		if s, ok := token.(string); ok {
			text.WriteString(squeeze(s))
		}
	}
	public := text.String()
	if strings.Contains(public, seedPlaceholder) || bytes.Contains(handout, strconv.AppendUint(nil, k.hiddenSeed(), 10)) {
		return errors.New("the student's copy would name the release's seed: use " + seedPlaceholder + " only in hidden tests")
	}
	for i, cell := range m.cells {
		for _, secret := range slices.Concat(cell.solutions, cell.hidden) {
			lines := strings.Split(secret, "\n")
			for first := range lines {
				run := ""
				for last := first; last < len(lines) && len(run) < leakLength; last++ {
					run += squeeze(lines[last])
				}
				if (len(run) >= leakLength || first == 0 && len(run) >= 20) && strings.Contains(public, run) {
					return fmt.Errorf("cell %d: the student's copy would give away the lines that start %q", i+1, strings.TrimSpace(lines[first]))
				}
			}
		}
	}
	return nil
}

func squeeze(text string) string { return strings.Join(strings.Fields(text), "") }
