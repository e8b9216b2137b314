package corpus

import "strconv"

// trim removes spaces and tabs only: a no-break space belongs to its word.
func trim(s string) string {
	for s != "" && isGap(s[0]) {
		s = s[1:]
	}
	for s != "" && isGap(s[len(s)-1]) {
		s = s[:len(s)-1]
	}
	return s
}

func isGap(c byte) bool { return c == ' ' || c == '\t' }

// appendFields splits line at runs of spaces and tabs.
func appendFields(fields []string, line string) []string {
	for i := 0; i < len(line); i++ {
		start := i
		for i < len(line) && !isGap(line[i]) {
			i++
		}
		if i > start {
			fields = append(fields, line[start:i])
		}
	}
	return fields
}

var powersOfTen = [...]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15}

// parseDecimal reads a plain decimal such as -0.125 from the start of s, up to a space, and returns its length.
// It returns 0 for any other form. It is several times quicker than strconv, which matters for millions of numbers.
func parseDecimal(s string) (value float32, length int) {
	start, sign := 0, int64(1)
	if s[0] == '-' {
		start, sign = 1, -1
	}
	digits, point, i := int64(0), -1, start
	for ; i < len(s) && s[i] != ' '; i++ {
		if d := s[i] - '0'; d <= 9 {
			digits = digits*10 + int64(d)
		} else if s[i] == '.' && point < 0 && i > start {
			point = i
		} else {
			return 0, 0
		}
	}
	if point < 0 || i-start >= len(powersOfTen) {
		return 0, 0
	}
	return float32(float64(sign*digits) / powersOfTen[i-point-1]), i
}

func isFloat(s string) bool {
	_, err := strconv.ParseFloat(s, 64)
	return err == nil
}

// isNumber reports whether s is a whole number of at most nine digits.
func isNumber(s string) bool {
	for i := range len(s) {
		if s[i] < '0' || s[i] > '9' {
			return false
		}
	}
	return s != "" && len(s) <= 9
}
