package data_test

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"edgewise/core/data"
)

func read(t testing.TB, name, text string, options data.Options) (*data.Table, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return data.Read(t.Context(), path, options)
}

// describe writes all that a learner would see of a table.
func describe(t *data.Table) string {
	var text strings.Builder
	for _, c := range t.Columns {
		if c.Kind != data.Identifier {
			fmt.Fprintln(&text, c.Name, c.Kind, c.Levels, fmt.Sprintf("%d", c.Codes), c.Values, c.Strays, c.Doubt)
		}
	}
	return text.String()
}

func cleanRows() [][]string {
	rows := [][]string{{"größe", "group", "stage"}}
	for i := range 24 {
		rows = append(rows, []string{fmt.Sprintf("%.2f", 3*math.Sin(float64(i))+1), []string{"None", "café", "b"}[i*i%5%3], fmt.Sprint(i % 3)})
	}
	return rows
}

func join(rows [][]string, separator string, change func(row int, cells []string) []string) string {
	var text strings.Builder
	for row, cells := range rows {
		if cells = append([]string{}, cells...); change != nil {
			cells = change(row, cells)
		}
		text.WriteString(strings.Join(cells, separator) + "\n")
	}
	return text.String()
}

func zip(text string) string {
	var buffer bytes.Buffer
	writer := gzip.NewWriter(&buffer)
	_, _ = writer.Write([]byte(text))
	_ = writer.Close()
	return buffer.String()
}

func workbook(t testing.TB, rows [][]string) string {
	book := excelize.NewFile()
	_, _ = book.NewSheet("Data")
	for row, cells := range rows {
		for column, cell := range cells {
			name, _ := excelize.CoordinatesToCellName(column+1, row+3)
			_ = book.SetCellDefault("Data", name, cell)
		}
	}
	buffer, err := book.WriteToBuffer()
	if err != nil {
		t.Fatal(err)
	}
	return buffer.String()
}

func TestEverydayVariationsReadAlike(t *testing.T) {
	rows := cleanRows()
	clean := join(rows, ",", nil)
	header, body, _ := strings.Cut(clean, "\n")
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(join(rows, "\t", nil))
	latin, _ := charmap.Windows1252.NewEncoder().String(clean)
	transposed := make([][]string, 3)
	for row, cells := range rows {
		for column, cell := range cells {
			transposed[column] = append(transposed[column], cell)
		}
		rows[row] = cells[:3:3]
	}
	samples := []string{"gene"}
	for i := range 24 {
		samples = append(samples, fmt.Sprint("s", i))
	}
	want, _ := read(t, "t.csv", clean, data.Options{})
	if got := fmt.Sprint(want.Rows, want.Columns[0].Kind, want.Columns[1].Levels, want.Columns[2].Numbers); got != "24continuous[café None] [0 1 2]" {
		t.Fatal(got)
	}
	for name, c := range map[string]struct {
		text, notice string
		options      data.Options
	}{
		"semicolons.csv":   {text: strings.ReplaceAll(join(rows, ";", nil), ".", ",")},
		"tabs.txt":         {text: join(rows, "\t", nil)},
		"aligned.txt":      {text: join(rows, "   ", nil)},
		"spaced.csv":       {text: join(rows, ", ", func(_ int, c []string) []string { return []string{c[0], `"` + c[1] + `"`, c[2]} })},
		"crlf.csv":         {text: "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n")},
		"cr.csv":           {text: strings.ReplaceAll(clean, "\n", "\r")},
		"unended.csv":      {text: strings.TrimSpace(clean)},
		"zipped.csv.gz":    {text: zip(clean)},
		"utf16.txt":        {text: utf16},
		"latin.csv":        {text: latin, options: data.Options{Encoding: "windows-1252"}},
		"decomposed.csv":   {text: strings.Replace(clean, "é", "e\u0301", 2)},
		"sep.csv":          {text: "sep=|\n" + join(rows, "|", nil)},
		"title.csv":        {text: "Trial results,,\n,,\n# exported today\n" + clean, notice: "Trial results"},
		"gaps.csv":         {text: strings.ReplaceAll(clean, "\n", ",,\n\n,,,,\n")},
		"units.csv":        {text: header + "\ncm,,\n" + body},
		"units-dashes.csv": {text: header + "\ncm,-,-\n" + body, notice: "units"},
		"unit-cells.csv":   {text: header + "\n" + join(rows[1:], ",", func(_ int, c []string) []string { return []string{c[0] + " cm", c[1], c[2]} })},
		"totals.csv":       {text: clean + "23.1,Total,24\n", notice: "sums up"},
		"footnote.csv":     {text: clean + "\nSource: our own survey\n", notice: "Source"},
		"case.csv":         {text: strings.Replace(strings.Replace(clean, "None", " NONE", 1), "café", "Café.", 1), notice: "NONE"},
		"r.txt":            {text: strings.TrimPrefix(join(rows, " ", func(row int, c []string) []string { return append([]string{fmt.Sprintf(`"r%d"`, row)}, c...) }), `"r0" `)},
		"book.xlsx":        {text: workbook(t, rows), options: data.Options{Sheet: "data"}},
		"first.xlsx":       {text: workbook(t, rows)},
		"genes.csv":        {text: join(append([][]string{samples}, transposed...), ",", nil), options: data.Options{Transpose: true}},
	} {
		got, err := read(t, name, c.text, c.options)
		if err != nil {
			t.Errorf("%s: %v", name, err)
		} else if describe(got) != describe(want) || !strings.Contains(strings.Join(got.Notices, " "), c.notice) {
			t.Errorf("%s reads as\n%s%q", name, describe(got), got.Notices)
		}
	}
}

func TestKinds(t *testing.T) {
	many := func(format string) (cells string) {
		for i := range 28 {
			cells += fmt.Sprintf(format+"|", i*11%28+1)
		}
		return cells
	}
	for cells, want := range map[string]string{
		"1|2|1|3|":                  "discrete [1 2 3] 0",
		"1|1.0|2|NA|#DIV/0!||":      "discrete [1 2] 3",
		"0|1|3+|3+|0|1|":            "discrete [0 1 3+] 0",
		"AA|Aa|aa|Aa|":              "discrete [AA Aa aa] 0",
		"M|m|F|f |M|F|":             "discrete [F M] 0",
		"None|mild|None|nan|":       "discrete [mild None] 1",
		"high|low|medium|low|":      "ordinal [low medium high] 0",
		"x|x|x||":                   "constant [x] 1",
		"0.5|1e3|-|2|":              "continuous [] 1",
		many("%d"):                  "continuous [] 0",
		many("P%03d"):               "identifier",
		many("2024-02-%02d"):        "date",
		many("%d.03.2024"):          "date",
		many("Jan %d 2024"):         "date",
		many("1.%d") + "<5|inf|NA|": `continuous [] 1 [{28 <5} {29 inf}]`,
	} {
		table, err := read(t, "t.csv", "value;other\n"+strings.ReplaceAll(cells, "|", ";y\n"), data.Options{})
		if err != nil {
			t.Errorf("%s: %v", cells, err)
			continue
		}
		if c := table.Columns[0]; !strings.HasPrefix(fmt.Sprintln(c.Kind, c.Levels, c.Missing, c.Strays), want) {
			t.Errorf("%s: %v %v %d %v, want %s", cells, c.Kind, c.Levels, c.Missing, c.Strays, want)
		}
	}
}

func TestNumbersAsPeopleWriteThem(t *testing.T) {
	for cells, want := range map[string]string{
		"-0.25|+3|1e-3|-0|":           "[-0.25 3 0.001 0]",
		"1.234,5|2,5|1.234|":          "[1234.5 2.5 1234]",
		"1,234.5|2.5|1,234|":          "[1234.5 2.5 1234]",
		"$1.50|(2.25)|12.5%|\u22121|": "[1.5 -2.25 0.125 -1]",
		"0.1234567890123456789|.5|":   "[0.12345678901234568 0.5]",
	} {
		table, err := read(t, "t.tsv", "value\tother\n"+strings.ReplaceAll(cells, "|", "\ty\n"), data.Options{})
		if err != nil || fmt.Sprint(table.Columns[0].Values) != want {
			t.Errorf("%s: %v, %v; want %s", cells, table.Columns[0].Values, err, want)
		}
	}
	unsure := "value\tother\n1,234\ty\n2,345\ty\n3,456\ty\n987\ty\n"
	if table, _ := read(t, "t.tsv", unsure, data.Options{}); !strings.Contains(table.Columns[0].Doubt, "--decimal") {
		t.Errorf("1,234 was guessed to be %v", table.Columns[0].Cell(0))
	}
	if table, _ := read(t, "t.tsv", unsure, data.Options{Decimal: "point"}); table.Columns[0].Cell(0) != "1234" {
		t.Errorf("1,234 is %s", table.Columns[0].Cell(0))
	}
}

func TestOptionsAndNames(t *testing.T) {
	table, err := read(t, "t.csv", "a,a,b\nNA,-99,x\nEU,2.5,y\nNA,1.5,unknown\n", data.Options{NA: []string{"-99", "unknown"}})
	if want := "a discrete [EU NA] [1 0 1] [] [] \na_2 continuous [] [] [NaN 2.5 1.5] [] \nb discrete [x y] [0 1 255] [] [] \n"; err != nil || describe(table) != want {
		t.Errorf("%v\n%s", err, describe(table))
	}
	genes := "gene,s1,s2\n"
	for i := range 20 {
		genes += fmt.Sprintf("g%d,%d.5,1.%d\n", i, i, i)
	}
	if table, _ = read(t, "t.csv", genes, data.Options{}); !strings.Contains(fmt.Sprint(table.Notices), "--transpose") {
		t.Error(table.Notices)
	}
}

func TestBadFilesNameTheirCause(t *testing.T) {
	clean := join(cleanRows(), ",", nil)
	for name, c := range map[string][2]string{
		"empty.csv":   {"\n\n", "empty"},
		"header.csv":  {"a,b\n", "no rows"},
		"short.csv":   {strings.Replace(clean, ",1\n", "\n", 1), "line 3 has 2 fields"},
		"long.csv":    {clean + "1,b,2,3\n", "line 26 has 4 fields"},
		"quote.csv":   {strings.Replace(clean, ",None", `,"None`, 1), "line 2 opens a quote"},
		"latin.csv":   {"a,b\n1,caf\xe9\n", "--encoding"},
		"cut.csv.gz":  {zip(clean)[:100], "cut short"},
		"bomb.csv.gz": {zip("a,b\n" + strings.Repeat("\n", 80<<20)), "longer than"},
		"rows.csv.gz": {zip("a,b\n" + strings.Repeat(strings.Repeat("x", 4000)+",y\n", 20_000)), "expands"},
		"wide.csv":    {strings.Repeat("a,", data.MaxColumns) + "a\n" + strings.Repeat("1,", data.MaxColumns) + "1\n", "100000 columns"},
		"fake.xlsx":   {clean, "xlsx"},
		"old.xls":     {clean, "save the table as"},
	} {
		if _, err := read(t, name, c[0], data.Options{}); err == nil || !strings.Contains(err.Error(), c[1]) || !strings.Contains(err.Error(), name) {
			t.Errorf("%s: %v, want %q", name, err, c[1])
		}
	}
}

func TestFindForgivesCaseAndSuggests(t *testing.T) {
	names := []string{"ALG", "Blood pressure", "x", "X"}
	for typed, want := range map[string]string{"blood  Pressure": "1 <nil>", "X": "3 <nil>", "ALGG": "did you mean ALG?", "zzzz": "choose from ALG"} {
		if at, err := data.Find(names, typed, "column"); !strings.Contains(fmt.Sprint(at, err), want) {
			t.Errorf("%s: %d, %v", typed, at, err)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, seed := range []string{join(cleanRows(), ",", nil), "sep=;\nt\n\na;b\n1,5;\"x\"\"\"\n2;y\nTotal;3\n", "a b\nr 1 2\nq 3 4", "\xff\xfea\x00", zip("a,b\n1,2\n")} {
		f.Add(seed, false)
		f.Add(seed, true)
	}
	f.Fuzz(func(t *testing.T, text string, transpose bool) {
		table, err := read(t, "t.csv", text, data.Options{Transpose: transpose})
		if err != nil {
			return
		}
		names := map[string]bool{}
		for _, c := range table.Columns {
			if c.Len() != table.Rows || names[c.Name] || c.Name == "" || c.Missing < 0 || c.Missing > table.Rows {
				t.Fatalf("unsound column %+v in %d rows", c, table.Rows)
			}
			names[c.Name] = true
			c.Summarise()
			for row := range table.Rows {
				if c.Cell(row); table.Place(row) == "" || c.Values != nil && math.IsInf(c.Values[row], 0) {
					t.Fatalf("unsound row %d of %+v", row, c)
				}
			}
		}
	})
}
