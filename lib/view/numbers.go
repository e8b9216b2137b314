package view

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

func finite(v float64) bool { return !math.IsNaN(v) && !math.IsInf(v, 0) }

// score writes a percentage as the official scorers do.
func score(v float64) string { return fmt.Sprintf("%.2f", v) }

// probability keeps a small probability from reading as zero.
func probability(p float64) string {
	if p > 0 && p < 0.005 {
		return strconv.FormatFloat(p, 'g', 2, 64)
	}
	return fmt.Sprintf("%.2f", p)
}

// short writes a number to about four digits.
func short(v float64) string {
	if finite(v) && math.Abs(v) >= 1000 && math.Abs(v) < 1e15 {
		return grouped(v)
	}
	return strconv.FormatFloat(v, 'g', 4, 64)
}

// grouped rounds v and puts commas between the thousands.
func grouped(v float64) string {
	digits := fmt.Sprintf("%.0f", v)
	for at := len(digits) - 3; at > 0 && digits[at-1] != '-'; at -= 3 {
		digits = digits[:at] + "," + digits[at:]
	}
	return digits
}

func duration(seconds float64) string {
	switch {
	case seconds < 9.95:
		return fmt.Sprintf("%.1f s", seconds)
	case seconds < 120:
		return fmt.Sprintf("%.0f s", seconds)
	case seconds < 2*3600:
		return fmt.Sprintf("%.1f min", seconds/60)
	default:
		return fmt.Sprintf("%.1f h", seconds/3600)
	}
}

// distinct joins the different values that are not empty, in the order in which they first come.
func distinct[T any](items []T, separator string, value func(T) string) string {
	var values []string
	seen := map[string]bool{"": true}
	for _, item := range items {
		if v := value(item); !seen[v] {
			seen[v] = true
			values = append(values, v)
		}
	}
	return strings.Join(values, separator)
}
