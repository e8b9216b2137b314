package model_test

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/result"
)

type recipe struct {
	model.Base
	Loss     model.Loss `set:"loss" of:"wll sll"`
	Features model.List `set:"features" of:"caps pos"`
	Dropout  float64    `set:"dropout" min:"0" max:"0.9"`
	Aligned  bool       `set:"aligned"`
}

func ExampleSet() {
	var r recipe
	fmt.Println(model.Set(&r, result.Setting{Key: "loss", Value: "global"}), r.Loss)
	fmt.Println(model.Set(&r, result.Setting{Key: "epoch", Value: "3"}))
	// Output:
	// <nil> sll
	// there is no setting "epoch"; the settings are aligned, batch, dropout, epochs, features, loss, patience, rate, steps
}

func TestSettingsSurviveBeingWritten(t *testing.T) {
	for _, features := range []model.List{nil, {"pos", "caps"}} {
		want, got := recipe{Loss: model.WLL, Features: features, Dropout: 1.0 / 3, Aligned: true}, recipe{}
		want.Steps, want.Batch = 5, 6
		if err := model.Set(&got, model.Settings(want)...); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v, %v", got, err)
		}
	}
}

func TestWrongValuesNameTheRightOnes(t *testing.T) {
	for setting, want := range map[string]string{
		"loss=crf": "wll, sll", "features=caps,POSS": "caps, pos", "dropout=1": "the most is 0.9", "dropout=half": "a number",
		"rate=NaN": "finite", "batch=0": "the least is 1", "epochs=2.5": "whole number", "aligned=maybe": "true or false",
	} {
		key, value, _ := strings.Cut(setting, "=")
		if err := model.Set(&recipe{}, result.Setting{Key: key, Value: value}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", setting, err, want)
		}
	}
}
