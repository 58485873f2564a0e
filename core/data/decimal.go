package data

import (
	"fmt"
	"math"
	"math/bits"
)

// settleDecimals decides whether numbers such as 1,234 have decimals or
// thousands: by the option, then the column's other numbers, then the file's,
// then the separator. Where the answer matters and none of them gives it, the
// column is left in doubt.
func settleDecimals(builders []*builder, option string, separator rune) {
	var file [3]int
	for _, b := range builders {
		file[point] += b.marks[point]
		file[comma] += b.marks[comma]
	}
	for _, b := range builders {
		for _, m := range []mark{point, comma} {
			if b.unsure[m] == nil {
				continue
			}
			other, groups := point+comma-m, false
			switch {
			case option != "":
				groups = (option == "comma") != (m == comma)
			case b.marks[m]+b.marks[other] > 0:
				groups = b.marks[m] == 0
			case file[m]+file[other] > 0:
				groups = file[m] == 0
			case m == comma && separator == ',':
				groups = true
			case b.marks[noMark] > 0 && (m == comma || separator == ';'):
				b.doubtMark(m)
			}
			if groups {
				b.eachUnsure(m, func(row int) { b.Values[row] = math.Round(b.Values[row] * 1000) })
			}
		}
	}
}

func (b *builder) eachUnsure(m mark, visit func(row int)) {
	for i, set := range b.unsure[m] {
		for ; set != 0; set &= set - 1 {
			if row := 8*i + bits.TrailingZeros8(set); row < len(b.Values) {
				visit(row)
			}
		}
	}
}

func (b *builder) doubtMark(m mark) {
	b.eachUnsure(m, func(row int) {
		if b.Doubt == "" {
			thousands := math.Round(math.Abs(b.Values[row]) * 1000)
			b.Doubt = fmt.Sprintf("row %d has %d%c%03d, which may be %s or %.0f; say which with --decimal point or --decimal comma",
				row+1, int(thousands)/1000, " .,"[m], int(thousands)%1000, FormatNumber(thousands/1000), thousands)
		}
	})
}
