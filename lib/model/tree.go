package model

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/trellis/trellis/lib/result"
)

// save gives the tree as plain data. With everything, that includes what the model does not read.
func (n *node) save(everything bool) result.Part {
	part := result.Part{Slot: n.key, Size: n.size, Weights: n.weights}
	if n.isSlot() {
		part.Name = n.text()
	}
	for _, child := range n.children {
		switch {
		case child.isEmpty() || !everything && !child.isRead():
		case child.isSetting():
			part.Settings = append(part.Settings, result.Setting{Key: child.key, Value: child.text()})
		default:
			part.Parts = append(part.Parts, child.save(everything))
		}
	}
	if n.parent == nil {
		part.Name = n.recipe().Preset
		for _, g := range n.recipe().Groups {
			part.Settings = append(part.Settings, g.settings()...)
		}
	}
	return part
}

// RecipeOf gives the recipe of a run, from the tree in its record.
func RecipeOf(run result.Run) (Recipe, error) {
	root := newTree(Recipe{Preset: run.Preset, Profile: Profile(run.Profile), Seed: run.Seed})
	err := root.load(run.Recipe)
	return root.recipe(), err
}

// load undoes save.
func (n *node) load(saved result.Part) error {
	if n.isSlot() {
		part, err := n.choose(saved.Name)
		if err != nil {
			return fmt.Errorf("its %s is the part %q, which this program lacks: use a program that registers it, such as one whose main calls cli.Main", n.path(), saved.Name)
		}
		if part.Kind() == reflect.Slice {
			n.hold(reflect.MakeSlice(part.Type(), len(saved.Parts), len(saved.Parts)))
		} else {
			n.hold(reflect.Zero(part.Type()))
		}
	}
	child := func(key string, isSetting bool) *node {
		i := slices.IndexFunc(n.children, func(c *node) bool { return c.key == key && c.isSetting() == isSetting })
		if i < 0 {
			return nil
		}
		return n.children[i]
	}
	lacking := func(key string) error {
		return fmt.Errorf("its part %q has %q, which that part lacks in this program: upgrade Trellis, or restore that field of your own part", saved.Title(), key)
	}
	for _, part := range saved.Parts {
		own := child(part.Slot, false)
		if own == nil {
			return lacking(part.Slot)
		}
		if err := own.load(part); err != nil {
			return err
		}
	}
	for _, setting := range saved.Settings {
		var err error
		switch own := child(setting.Key, true); {
		case own != nil:
			err = own.assign(setting.Value)
		case n.isGroupKey(setting.Key):
			err = n.setGroup(setting)
		default:
			err = lacking(setting.Key)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
