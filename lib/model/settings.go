package model

import (
	"encoding"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/trellis/trellis/lib/result"
)

// A recipe's settings are its fields with these tags:
//
//	set:"key"     the name on the command line and in saved models
//	help:"…"      one line for the user
//	min, max      the bounds of a number
//	of:"a b"      the choices of a string, or of each item of a List
//
// A saved model lacks the settings that were added after it, and gets their zero values.
// So the zero value of a new setting must mean what was done before.

// A List is a setting with several items, written with commas. The empty list is written "none".
type List []string

// MarshalText writes the list as --set takes it.
func (l List) MarshalText() ([]byte, error) {
	if len(l) == 0 {
		return []byte("none"), nil
	}
	return []byte(strings.Join(l, ",")), nil
}

// UnmarshalText reads what MarshalText wrote.
func (l *List) UnmarshalText(text []byte) error {
	*l = nil
	for item := range strings.SplitSeq(string(text), ",") {
		if item = strings.TrimSpace(item); item != "" && item != "none" && !slices.Contains(*l, item) {
			*l = append(*l, item)
		}
	}
	return nil
}

// A Setting is one of a recipe's choices, explained.
type Setting struct {
	result.Setting
	Help    string   `json:"help"`
	Choices []string `json:"choices,omitzero"`
}

type field struct {
	reflect.Value
	tag reflect.StructTag
}

func fields[R any](recipe *R) []field {
	value := reflect.ValueOf(recipe).Elem()
	var found []field
	for _, f := range reflect.VisibleFields(value.Type()) {
		if f.Tag.Get("set") != "" {
			found = append(found, field{value.FieldByIndex(f.Index), f.Tag})
		}
	}
	return found
}

func (f field) key() string { return f.tag.Get("set") }

func (f field) choices() []string {
	if f.tag.Get("of") == "" {
		return nil
	}
	return strings.Fields(f.tag.Get("of"))
}

func (f field) text() string {
	if value, ok := f.Interface().(encoding.TextMarshaler); ok {
		if text, err := value.MarshalText(); err == nil {
			return string(text)
		}
	}
	return fmt.Sprint(f.Interface())
}

// Describe lists the settings of a recipe with their help.
func Describe[R any](recipe R) []Setting {
	var settings []Setting
	for _, f := range fields(&recipe) {
		settings = append(settings, Setting{result.Setting{Key: f.key(), Value: f.text()}, f.tag.Get("help"), f.choices()})
	}
	return settings
}

// Settings lists the settings of a recipe.
func Settings[R any](recipe R) []result.Setting {
	var settings []result.Setting
	for _, setting := range Describe(recipe) {
		settings = append(settings, setting.Setting)
	}
	return settings
}

// Set changes settings of a recipe. An unknown key is an error that lists the right ones.
func Set[R any](recipe *R, settings ...result.Setting) error {
	all := fields(recipe)
	var keys []string
	for _, f := range all {
		keys = append(keys, f.key())
	}
	for _, setting := range settings {
		i := slices.Index(keys, strings.ToLower(setting.Key))
		if i < 0 {
			return fmt.Errorf("there is no setting %q; the settings are %s", setting.Key, strings.Join(slices.Sorted(slices.Values(keys)), ", "))
		}
		if err := all[i].parse(setting.Value); err != nil {
			return fmt.Errorf("setting %s=%s: %w", setting.Key, setting.Value, err)
		}
		if err := all[i].check(); err != nil {
			return err
		}
	}
	return nil
}

func (f field) parse(text string) error {
	if f.choices() != nil {
		text = strings.ToLower(text)
	}
	if value, ok := f.Addr().Interface().(encoding.TextUnmarshaler); ok {
		return value.UnmarshalText([]byte(text))
	}
	var err error
	var expected string
	switch f.Kind() {
	case reflect.Int:
		var n int64
		n, err = strconv.ParseInt(text, 10, 32)
		f.SetInt(n)
		expected = "a whole number"
	case reflect.Float64:
		var x float64
		x, err = strconv.ParseFloat(text, 64)
		f.SetFloat(x)
		expected = "a number"
	case reflect.Bool:
		var b bool
		b, err = strconv.ParseBool(text)
		f.SetBool(b)
		expected = "true or false"
	default:
		f.SetString(text)
	}
	if err != nil {
		return fmt.Errorf("expected %s", expected)
	}
	return nil
}

// Check finds the first setting of a recipe that is out of its bounds, or is none of its choices.
func Check[R any](recipe R) error {
	for _, f := range fields(&recipe) {
		if err := f.check(); err != nil {
			return err
		}
	}
	return nil
}

func (f field) check() error {
	items := []string{f.text()}
	if list, ok := f.Interface().(List); ok {
		items = list
	}
	for _, item := range items {
		if f.choices() != nil && !slices.Contains(f.choices(), strings.ToLower(item)) {
			return fmt.Errorf("setting %s: there is no %q; the choices are %s", f.key(), item, strings.Join(f.choices(), ", "))
		}
	}
	if !f.CanInt() && !f.CanFloat() || f.choices() != nil {
		return nil
	}
	x := f.Convert(reflect.TypeFor[float64]()).Float()
	if bound, err := strconv.ParseFloat(f.tag.Get("min"), 64); err == nil && x < bound {
		return fmt.Errorf("setting %s=%s: the least is %s", f.key(), f.text(), f.tag.Get("min"))
	}
	if bound, err := strconv.ParseFloat(f.tag.Get("max"), 64); err == nil && x > bound {
		return fmt.Errorf("setting %s=%s: the most is %s", f.key(), f.text(), f.tag.Get("max"))
	}
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return fmt.Errorf("setting %s=%s: expected a finite number", f.key(), f.text())
	}
	return nil
}
