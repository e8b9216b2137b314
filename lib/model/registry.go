package model

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// An entry is a registered part, with its default settings.
type entry struct {
	name     string
	defaults reflect.Value
}

// The registries are filled by init functions, and only read afterwards.
var (
	registry []entry
	presets  []Preset

	presetNames []string // of each preset, as asking one builds a recipe
)

// Register names a part, so that --set can choose it and a saved model can find it. Call it from an init function.
// The part's values are its defaults. Parts of different kinds may share a name, and a part's first name is the one shown.
//
// It panics if the part has a field that cannot be saved.
func Register(name string, defaults Part) {
	value := reflect.ValueOf(defaults)
	if err := checkSaveable(value.Type()); err != nil {
		panic(fmt.Sprintf("the part %s: %v", name, err))
	}
	registry = append(registry, entry{strings.ToLower(name), value})
}

func checkSaveable(part reflect.Type) error {
	switch {
	case part.Kind() == reflect.Slice && part.Elem().Kind() == reflect.Interface:
		return nil
	case part.Kind() != reflect.Struct:
		return fmt.Errorf("it is a %s, and must be a struct", part)
	}
	for _, f := range reflect.VisibleFields(part) {
		switch {
		case f.Anonymous && f.Type.Kind() == reflect.Struct:
		case !f.IsExported() || f.Tag.Get("set") == "-":
			return fmt.Errorf("its field %s would not be saved: export it, or make it in Build", f.Name)
		case isSetting(f.Type) || f.Type.Kind() == reflect.Interface:
		case f.Type.Kind() == reflect.Struct:
			if err := checkSaveable(f.Type); err != nil {
				return err
			}
		default:
			return fmt.Errorf("its field %s is a %s, and must be an int, a float64, a bool, a string, a model.List or a part", f.Name, f.Type)
		}
	}
	return nil
}

// entryOf finds the first registration of a type.
func entryOf(part reflect.Type) (entry, bool) {
	i := slices.IndexFunc(registry, func(e entry) bool { return e.defaults.Type() == part })
	if i < 0 {
		return entry{}, false
	}
	return registry[i], true
}

// choices lists the parts that fit a slot, under the names that they have there.
func (n *node) choices() (fitting []entry) {
	for _, e := range registry {
		name, fits := strings.CutPrefix(e.name, n.tag.Get("prefix"))
		if fits && e.defaults.Type().AssignableTo(n.declared) {
			fitting = append(fitting, entry{name, e.defaults})
		}
	}
	return fitting
}

func (n *node) choiceNames() (names []string) {
	if n.isOptional() {
		names = append(names, none)
	}
	for _, e := range n.choices() {
		if first, _ := entryOf(e.defaults.Type()); strings.HasSuffix(first.name, e.name) {
			names = append(names, e.name)
		}
	}
	return names
}

// choose finds the part of that name for a slot.
func (n *node) choose(name string) (reflect.Value, error) {
	choices := n.choices()
	if name == "true" && len(choices) == 1 {
		return choices[0].defaults, nil
	}
	choices = slices.DeleteFunc(choices, func(e entry) bool { return e.name != name })
	switch {
	case len(choices) == 0:
		return reflect.Value{}, fmt.Errorf("setting %s: there is no %q; the choices are %s", n.key, name, strings.Join(n.choiceNames(), ", "))
	case len(choices) > 1:
		return reflect.Value{}, fmt.Errorf("%s and %s are both registered as %q: give yours another name", choices[0].defaults.Type(), choices[1].defaults.Type(), name)
	}
	return choices[0].defaults, nil
}

// A Preset is a named recipe, at any profile.
type Preset struct {
	Family  string // such as "tagger"
	Summary string // one line
	At      func(p Profile) Recipe
}

// Name is the Preset of its recipes.
func (p Preset) Name() string { return p.At(Standard).Preset }

// RegisterPreset makes a preset known to the command line and to sweeps. Call it from an init function.
// It panics if the name is empty or taken.
func RegisterPreset(p Preset) {
	name := p.Name()
	if name == "" || slices.Contains(presetNames, name) {
		panic(fmt.Sprintf("a preset's recipes need a Preset name of their own, and %q is not one", name))
	}
	presets = append(presets, p)
	presetNames = append(presetNames, name)
}

// Presets lists the registered presets.
func Presets() []Preset { return slices.Clone(presets) }

func findPreset(name string) (Preset, bool) {
	i := slices.Index(presetNames, name)
	if i < 0 {
		return Preset{}, false
	}
	return presets[i], true
}
