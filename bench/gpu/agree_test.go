package main

import (
	"math"
	"testing"
)

func TestComparingFindsAWrongLossOrGradient(t *testing.T) {
	of := func(loss float64, large, small, none float32) outcome {
		return outcome{[]float64{loss}, []gradient{
			{Name: "large", Values: []float32{large, 0}}, {Name: "small", Values: []float32{small}}, {Name: "none", Values: []float32{none}},
		}}
	}
	want := of(10, 1, 0.1, 1e-9)
	if a, err := compare(of(10, 1, 0.1, -1e-9), want); err != nil || max(a.Loss, a.Gradient) > tolerance {
		t.Errorf("rounding gives %+v, %v", a, err)
	}
	if a, err := compare(of(11, 1, 0.1001, 0), want); err != nil || a.Loss != 0.1 || a.Gradient < tolerance || a.Array != "small" {
		t.Errorf("a fault gives %+v, %v", a, err)
	}
	for _, wrong := range []outcome{of(math.NaN(), 1, 0.1, 0), of(10, float32(math.NaN()), 0.1, 0), {Losses: want.Losses}} {
		if _, err := compare(wrong, want); err == nil {
			t.Errorf("%+v passes", wrong)
		}
	}
}
