package data

import (
	"math"
	"regexp"
	"strconv"
	"strings"
	"unicode"
)

// number is a cell read as a number, with what it tells of the decimal mark.
type number struct {
	value float64
	mark  mark
	// An unsure number, such as 1,234, is read with its mark as the decimal
	// mark, and is a thousand times larger if the mark groups digits instead.
	unsure bool
}

type mark uint8

const (
	noMark mark = iota
	point
	comma
)

// largest keeps sums of many values finite.
const largest = 1e290

func trim(cell string) string {
	if n := len(cell); n > 0 && cell[0]-'!' < 94 && cell[n-1]-'!' < 94 {
		return cell
	}
	return strings.TrimFunc(cell, func(r rune) bool { return unicode.IsSpace(r) || r == '\u200b' || r == '\ufeff' })
}

func isNumber(cell string) bool {
	_, ok := parseNumber(trim(cell))
	return ok
}

// parseNumber reads a finite number, as programs, spreadsheets or people write it.
func parseNumber(cell string) (number, bool) {
	if n, ok := parsePlain(cell); ok || !strings.ContainsAny(cell, "0123456789") {
		return n, ok
	}
	return parseDressed(cell)
}

var (
	signs       = [256]int8{'+': 1, '-': -1}
	powersOfTen = [...]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15}
)

// parsePlain reads digits with at most a sign, one decimal mark and an exponent.
func parsePlain(cell string) (n number, ok bool) {
	digits, at, mantissa := 0, -1, uint64(0)
	if cell == "" {
		return n, false
	}
	sign := signs[cell[0]] // a table, as a branch on the sign is mispredicted half the time
	start := int(sign * sign)
	i := start
	for ; i < len(cell); i++ {
		if digit := cell[i] - '0'; digit < 10 {
			mantissa, digits = 10*mantissa+uint64(digit), digits+1
		} else if at < 0 && (cell[i] == '.' || cell[i] == ',') {
			at = i
		} else {
			break
		}
	}
	if digits == 0 || i < len(cell) && (cell[i]|0x20 != 'e' || strings.Contains(cell, "_")) {
		return n, false
	}
	decimals := 0
	if at >= 0 {
		if n.mark, decimals = point, i-at-1; cell[at] == ',' {
			n.mark = comma
		}
		n.unsure = i == len(cell) && decimals == 3 && at > start && at-start <= 3 && cell[start] != '0'
	}
	if i == len(cell) && digits <= 15 { // both parts are exact, so the quotient is correctly rounded
		n.value = float64(int64(mantissa)*int64(sign|1)) / powersOfTen[decimals]
		return n, true
	}
	if n.mark == comma {
		cell = cell[:at] + "." + cell[at+1:]
	}
	value, err := strconv.ParseFloat(cell, 64)
	n.value = value
	return n, err == nil && math.Abs(value) <= largest
}

var (
	dressing = regexp.MustCompile(`^(\()?([-+]?) ?(?:\p{Sc} ?)?(-?)(\d[\d., ']*?(?:[eE][-+]?\d+)?) ?(%|\p{Sc})?(\)|-)?$`)
	grouped  = regexp.MustCompile(`^[1-9]\d{0,2}(?:(?:,\d\d\d?)*,\d{3}(\.\d*)?|(?:\.\d{3})+(,\d*)?|(?:[ ']\d{3})+([.,]\d*)?)$`)
	typeset  = strings.NewReplacer("\u2212", "-", "\u2013", "-", "\u00a0", " ", "\u202f", " ", "\u2009", " ", "\u2019", "'")
)

// parseDressed reads numbers with grouped digits, a currency or per cent sign,
// a typeset minus, accountants' brackets, or a spreadsheet's guard for text.
func parseDressed(cell string) (n number, ok bool) {
	if len(cell) > 40 {
		return n, false
	}
	parts := dressing.FindStringSubmatch(typeset.Replace(strings.Trim(strings.TrimLeft(cell, "'="), `"`)))
	if parts == nil || (parts[1] == "(") != (parts[6] == ")") {
		return n, false
	}
	digits := parts[4]
	if n, ok = parsePlain(digits); !ok {
		groups := grouped.FindStringSubmatch(digits)
		if groups == nil {
			return n, false
		}
		fraction := groups[1] + groups[2] + groups[3]
		whole := strings.TrimSuffix(digits, fraction)
		n, ok = parsePlain(strings.NewReplacer(",", "", ".", "", " ", "", "'", "").Replace(whole) + fraction)
		if strings.Contains(whole, ",") {
			n.mark = point
		} else if strings.Contains(whole, ".") {
			n.mark = comma
		}
	}
	if parts[2] == "-" || parts[3] == "-" || parts[6] != "" {
		n.value = 0 - n.value
	}
	if parts[5] == "%" {
		n.value, n.unsure = n.value/100, false
	}
	return n, ok
}

// UsuallyMissing reports whether a cell is a common mark of a missing value. "None" and "Na" are levels.
func UsuallyMissing(cell string) bool {
	switch cell {
	case "", "NA", "na", "N/A", "n/a", "N/a", "N.A.", "n.a.", "<NA>", "NaN", "nan", "NAN", "NULL", "null", `\N`, ".", "?",
		"#N/A", "#NA", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!", "#NV", "#WERT!":
		return true
	}
	return false
}

// missingNumber reports whether a cell means "no value" among numbers, where it cannot be a level.
func missingNumber(cell string) bool {
	switch strings.ToLower(cell) {
	case "-", "--", "\u2013", "\u2014", "..", "na", "nan", "null", "missing":
		return true
	}
	return UsuallyMissing(cell)
}
