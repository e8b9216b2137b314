package model

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/trellis/trellis/lib/result"
)

// A Setting is one of a recipe's choices, explained.
type Setting struct {
	result.Setting
	Help    string   `json:"help"`
	Choices []string `json:"choices,omitzero"`
}

// Describe lists the settings that the model reads, with their help.
func (r Recipe) Describe() []Setting { return r.tree().describe() }

// Settings lists the settings that the model reads, as Set takes them.
func (r Recipe) Settings() (settings []result.Setting) {
	for _, setting := range r.Describe() {
		settings = append(settings, setting.Setting)
	}
	return settings
}

// describe lists settings of one name once if they agree, and otherwise each under its path.
func (n *node) describe() (settings []Setting) {
	listed := map[string]bool{}
	for own := range n.all() {
		if !own.isSetting() && !own.isSlot() || !own.isRead() {
			continue
		}
		key := own.key
		namesakes := slices.DeleteFunc(n.match(key), func(other *node) bool { return !other.isRead() })
		if !slices.Contains(namesakes, own) || slices.ContainsFunc(namesakes, func(other *node) bool { return other.text() != own.text() }) {
			key = own.path()
		}
		if !listed[key] {
			listed[key] = true
			settings = append(settings, Setting{result.Setting{Key: key, Value: own.text()}, own.tag.Get("help"), own.options()})
		}
	}
	for _, g := range n.recipe().Groups {
		for _, setting := range g.settings() {
			settings = append(settings, Setting{Setting: setting, Help: "of that part's weights"})
		}
	}
	return settings
}

// Identity is the same text for two recipes that train the same model, and differs otherwise.
// It leaves out settings at their zero values, so that one which a later release adds changes no run's identity.
func (r Recipe) Identity() (string, error) {
	root, err := r.grow()
	if err != nil {
		return "", err
	}
	var chosen []string
	for n := range root.all() {
		if n.isRead() && !n.isEmpty() && (n.isSlot() || n.isSetting() && !n.value.IsZero()) {
			chosen = append(chosen, n.path()+"="+n.text())
		}
	}
	for _, g := range r.Groups {
		chosen = append(chosen, fmt.Sprint(g.settings()))
	}
	if r.base != nil {
		chosen = append(chosen, "from="+r.base.hash)
	}
	slices.Sort(chosen)
	return fmt.Sprintf("%s %s %d %q", r.Preset, root.recipe().Profile, r.Seed, chosen), nil
}

// Name tells the recipe from others in a legend. It is the preset, the loss, and every setting in which the recipe
// departs from the preset: "bilstm SLL", or "bilstm SLL (encoder=gru hidden=200)".
func (r Recipe) Name() string {
	root, err := r.grow()
	if err != nil {
		return r.Preset
	}
	name := cmp.Or(r.Preset, root.find("head").text())
	var usual Recipe
	if preset, found := findPreset(r.Preset); found {
		usual = preset.At(r.Profile)
	} else if r.Preset == "" {
		_ = usual.Adopt(result.Setting{Key: "head", Value: name}) // The head is registered, as grow has found.
	}
	var changes []string
	for _, setting := range r.Settings() {
		if setting.Key == "loss" {
			name += " " + strings.NewReplacer("wll", "WLL", "sll", "SLL").Replace(setting.Value)
		}
	}
	for _, setting := range r.departures(usual) {
		if setting.Key != "loss" {
			changes = append(changes, setting.Key+"="+shortPath(setting.Value))
		}
	}
	if r.base != nil {
		name += ", fine-tuned"
	}
	if changes == nil {
		return name
	}
	return name + " (" + strings.Join(changes, " ") + ")"
}

// departures lists the settings that turn another recipe into this one. Those that a new part brings with it are left out.
func (r Recipe) departures(usual Recipe) (settings []result.Setting) {
	reached := usual.tree()
	for _, setting := range r.Settings() {
		if reached.has(setting) {
			continue
		}
		settings = append(settings, setting)
		next := usual
		_ = next.Adopt(settings...) // If it fails, more settings are listed.
		reached = next.tree()
	}
	return settings
}

// has reports whether a setting would change nothing that the model reads, or would read after a change of another.
func (n *node) has(setting result.Setting) bool {
	found := n.match(setting.Key)
	if slices.ContainsFunc(found, (*node).isRead) {
		found = slices.DeleteFunc(found, func(own *node) bool { return !own.isRead() })
	}
	if len(found) == 0 {
		return slices.ContainsFunc(n.recipe().Groups, func(g Group) bool { return slices.Contains(g.settings(), setting) })
	}
	return !slices.ContainsFunc(found, func(own *node) bool { return own.text() != setting.Value })
}

// shortPath keeps only the last folder of a file's absolute path.
func shortPath(value string) string {
	if !filepath.IsAbs(value) {
		return value
	}
	return filepath.Join(filepath.Base(filepath.Dir(value)), filepath.Base(value))
}
