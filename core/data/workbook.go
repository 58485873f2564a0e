package data

import (
	"bytes"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"

	"edgewise/core/limits"
)

// workbookOverhead is how many bytes of memory a byte of a workbook's XML may cost.
const workbookOverhead = 8

// workbookRecords reads one sheet of an .xlsx file. Cells give their stored
// values, not their rounded display.
func workbookRecords(source io.Reader, sheet string, notice func(string, ...any)) (records, error) {
	largest := int64(math.Min(2e9, limits.Memory()/workbookOverhead))
	zipped, err := io.ReadAll(io.LimitReader(source, largest))
	if err != nil {
		return nil, err
	}
	largest = min(largest, 1<<26+maxExpansion/4*int64(len(zipped)))
	// With both limits equal, nothing is unpacked to disk, so nothing needs closing.
	book, err := excelize.OpenReader(bytes.NewReader(zipped), excelize.Options{UnzipSizeLimit: largest, UnzipXMLSizeLimit: largest})
	if err != nil {
		return nil, fmt.Errorf("the workbook cannot be opened (%w); save the sheet as CSV", err)
	}
	if sheet, err = chooseSheet(book, sheet, notice); err != nil {
		return nil, err
	}
	stored, err := book.Rows(sheet)
	if err != nil {
		return nil, err
	}
	shown, err := book.Rows(sheet)
	if err != nil {
		return nil, err
	}
	line, dated := 0, map[int]bool{}
	return func() ([]string, int, error) {
		if !stored.Next() {
			if err := stored.Error(); err != nil {
				return nil, 0, err
			}
			return nil, 0, io.EOF
		}
		line++
		cells, err := stored.Columns(excelize.Options{RawCellValue: true})
		if line <= headRows && shown.Next() { // only a date's display tells it from a number
			display, _ := shown.Columns()
			for i, text := range display[:min(len(display), len(cells))] {
				dated[i] = dated[i] || text != cells[i] && looksLikeDate(text)
			}
		}
		for i, cell := range cells {
			if dated[i] {
				cells[i] = serialDate(cell)
			}
		}
		return cells, line, err
	}, nil
}

func serialDate(cell string) string {
	serial, err := strconv.ParseFloat(cell, 64)
	if err != nil {
		return cell
	}
	date, err := excelize.ExcelDateToTime(serial, false)
	if err != nil {
		return cell
	}
	return strings.TrimSuffix(date.Format(time.DateTime), " 00:00:00")
}

// chooseSheet finds the named sheet, or else the first visible one that holds a table.
func chooseSheet(book *excelize.File, wanted string, notice func(string, ...any)) (string, error) {
	sheets := book.GetSheetList()
	if wanted != "" {
		if i := slices.IndexFunc(sheets, func(name string) bool { return strings.EqualFold(name, wanted) }); i >= 0 {
			return sheets[i], nil
		}
		if i, err := strconv.Atoi(wanted); err == nil && i >= 1 && i <= len(sheets) {
			return sheets[i-1], nil
		}
		return "", fmt.Errorf("there is no sheet %q; choose from %s", wanted, List(sheets))
	}
	for _, sheet := range sheets {
		if visible, _ := book.GetSheetVisible(sheet); visible && holdsTable(book, sheet) {
			if len(sheets) > 1 {
				notice("read the sheet %q, of %s; --sheet picks another", sheet, List(sheets))
			}
			return sheet, nil
		}
	}
	return "", fmt.Errorf("no sheet holds a table; the sheets are %s", List(sheets))
}

func holdsTable(book *excelize.File, sheet string) bool {
	rows, err := book.Rows(sheet)
	wide := 0
	for i := 0; err == nil && i < headRows && wide < 2 && rows.Next(); i++ {
		if cells, _ := rows.Columns(); filled(cells) > 1 {
			wide++
		}
	}
	return wide == 2
}
