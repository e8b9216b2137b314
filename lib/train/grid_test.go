package train

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
)

func checkGrids(t *testing.T, lengths []int, grids []Grid) (tokens, cells int) {
	t.Helper()
	placed := make([]int, len(lengths))
	for _, grid := range grids {
		used := make([]bool, grid.Cells())
		for _, place := range grid.Places {
			placed[place.Example] += place.Length
			for i := range place.Length {
				if cell := grid.Cell(place, i); place.Lane >= grid.Lanes || used[cell] {
					t.Fatalf("%+v overlaps another place, or lies outside its grid", place)
				} else {
					used[cell] = true
				}
			}
		}
		tokens, cells = tokens+grid.Tokens(), cells+grid.Cells()
	}
	if !slices.Equal(placed, lengths) {
		t.Fatal("not every example is placed exactly once")
	}
	return tokens, cells
}

func TestPackFillsFewShapes(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	lengths := make([]int, 3000)
	for i := range lengths {
		lengths[i] = min(int(12*(rng.ExpFloat64()+rng.ExpFloat64())), 150)
	}
	pack := func(seed uint64) []Grid { return Pack(lengths, 768, rand.New(rand.NewPCG(seed, 0))) }
	tokens, cells := checkGrids(t, lengths, pack(1))
	shapes := map[[2]int]bool{}
	for _, grid := range pack(1) {
		shapes[[2]int{grid.Steps, grid.Lanes}] = true
	}
	if len(shapes) != 2 || tokens < cells*95/100 {
		t.Errorf("shapes %v, with %d tokens in %d cells", shapes, tokens, cells)
	}
	if !reflect.DeepEqual(pack(1), pack(1)) || reflect.DeepEqual(pack(1), pack(2)) {
		t.Error("the grids must follow from the seed")
	}
	for _, tokens := range []int{1, 50, 100_000} {
		checkGrids(t, lengths, Pack(lengths, tokens, nil))
	}
}

func TestOneLongSentenceDoesNotPadTheOthers(t *testing.T) {
	lengths := append(slices.Repeat([]int{5}, 630), 1000)
	if _, cells := checkGrids(t, lengths, Pack(lengths, 768, nil)); cells > 6000 {
		t.Errorf("%d cells for 4,150 tokens", cells)
	}
}

func TestPackInOne(t *testing.T) {
	lengths := []int{4, 3, 1, 4, 2, 4}
	grid := PackInOne(4, 3, lengths)
	if checkGrids(t, lengths, []Grid{grid}); grid.Steps != 4 || grid.Lanes != 6 {
		t.Errorf("got %+v", grid)
	}
}
