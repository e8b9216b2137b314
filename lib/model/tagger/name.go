package tagger

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/trellis/trellis/lib/model"
)

// telling are the settings that change what a model reads or predicts, and not just its size or its training.
var telling = strings.Fields("vectors features characters encoder output transitions beam constrained aligned clusters infusion stacked linking")

// Name is the preset, the loss, and the inputs or structure in which c departs from the preset:
// "bilstm SLL", or "bilstm SLL (vectors=glove)".
func (c Config) Name() string {
	name := c.Preset + " " + strings.ToUpper(string(c.Loss))
	i := slices.IndexFunc(presets, func(at func(model.Profile) Config) bool { return at(c.Profile).Preset == c.Preset })
	if i < 0 {
		return name
	}
	usual := presets[i](c.Profile).Settings()
	var changes []string
	for _, setting := range c.Settings() {
		if slices.Contains(telling, setting.Key) && !slices.Contains(usual, setting) {
			changes = append(changes, setting.Key+"="+filepath.Base(setting.Value))
		}
	}
	if changes == nil {
		return name
	}
	return name + " (" + strings.Join(changes, " ") + ")"
}
