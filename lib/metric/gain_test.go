package metric

import (
	"math"
	"math/rand/v2"
	"os"
	"testing"
)

// A simulation draws a test set, and the runs of two taggers on it.
type simulation struct {
	name      string
	seeds     int
	seedLuck  float64 // the spread of a tagger's accuracy over seeds
	textLuck  float64 // the spread, over sentences, of how well a sentence suits a tagger
	advantage float64 // of the first tagger
}

func (s simulation) runs(rng *rand.Rand, accuracy float64) []Tally {
	const sentences, words = 60, 20
	suits := make([]float64, sentences)
	for i := range suits {
		suits[i] = s.textLuck * rng.NormFloat64()
	}
	tallies := make([]Tally, s.seeds)
	for seed := range tallies {
		luck := s.seedLuck * rng.NormFloat64()
		tallies[seed].Measure = Accuracy
		for _, suit := range suits {
			c := Counts{Gold: words, Predicted: words}
			for range words {
				if rng.Float64() < accuracy+luck+suit {
					c.Correct++
				}
			}
			tallies[seed].Sentences = append(tallies[seed].Sentences, c)
		}
	}
	return tallies
}

// verdicts gives the share of each verdict among many experiments.
func (s simulation) verdicts(t *testing.T, experiments int) map[Verdict]float64 {
	rng := rand.New(rand.NewPCG(1, 2))
	shares := map[Verdict]float64{}
	for range experiments {
		gain, err := GainOf(s.runs(rng, 0.7+s.advantage), s.runs(rng, 0.7))
		check(t, err)
		shares[gain.Verdict] += 1 / float64(experiments)
	}
	return shares
}

func TestEqualSystemsSeldomGetAVerdict(t *testing.T) {
	experiments := 100
	if os.Getenv("TRELLIS_FULL") == "1" {
		experiments = 1000
	}
	simulations := []simulation{
		{name: "seeds matter most", seeds: 3, seedLuck: 0.04},
		{name: "sentences matter most", seeds: 3, textLuck: 0.1},
		{name: "both matter", seeds: 3, seedLuck: 0.02, textLuck: 0.1},
		{name: "five seeds", seeds: 5, seedLuck: 0.02, textLuck: 0.1},
		{name: "two seeds", seeds: 2, seedLuck: 0.02, textLuck: 0.1},
	}
	mean := 0.0
	for _, s := range simulations {
		shares := s.verdicts(t, experiments)
		wrong := shares[Holds] + shares[Reversed]
		mean += wrong / float64(len(simulations))
		t.Logf("%s: %.1f%% false verdicts", s.name, 100*wrong)
		if wrong > 0.05+3*math.Sqrt(0.05*0.95/float64(experiments)) {
			t.Errorf("%s: too many", s.name)
		}
	}
	if mean < 0.025 || mean > 0.075 {
		t.Errorf("%.1f%% of all verdicts are false, want about 5%%", 100*mean)
	}
}

func TestAClearGainIsFoundInEitherDirection(t *testing.T) {
	s := simulation{seeds: 3, seedLuck: 0.01, textLuck: 0.05, advantage: 0.1}
	if shares := s.verdicts(t, 20); shares[Holds] < 0.9 {
		t.Errorf("a gain gave %v", shares)
	}
	s.advantage = -0.1
	if shares := s.verdicts(t, 20); shares[Reversed] < 0.9 {
		t.Errorf("a loss gave %v", shares)
	}
}

// With one sentence, drawing sentences changes nothing, and the interval is Welch's.
func TestGainOfOneSentenceIsWelchs(t *testing.T) {
	system := func(scores ...int) (tallies []Tally) {
		for _, correct := range scores {
			tallies = append(tallies, Tally{Accuracy, []Counts{{Correct: correct, Gold: 100, Predicted: 100}}})
		}
		return tallies
	}
	gain, err := GainOf(system(90, 91, 92), system(85, 86, 87))
	check(t, err)
	margin := 2.776445 * math.Sqrt(2.0/3) // Student's t with four degrees of freedom
	if gain.Verdict != Holds || math.Abs(gain.Low-(5-margin)) > 1e-4 || math.Abs(gain.High-(5+margin)) > 1e-4 {
		t.Errorf("got %v, %q", gain, gain.Verdict)
	}
	if gain, _ := GainOf(system(90, 90), system(90, 90)); gain.Verdict != CannotTell {
		t.Errorf("a tie gave %v, %q", gain, gain.Verdict)
	}
	if gain, _ := GainOf(system(99), system(10, 11, 12)); gain != (Gain{Mean: 88}) {
		t.Errorf("one seed gave %v, %q", gain, gain.Verdict)
	}
	if _, err := GainOf(system(90, 91), []Tally{{Accuracy, []Counts{{Gold: 7}}}}); err == nil {
		t.Error("tallies of different sentences were accepted")
	}
}
