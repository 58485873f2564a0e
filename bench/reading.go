package main

import (
	"bufio"
	"context"
	"encoding/csv"
	"fmt"
	"math/rand/v2"
	"os"
	"runtime"
	"time"

	"edgewise/core/data"
)

const readingColumns = 20

// reading sets the table reader against encoding/csv's bare parsing, which reuses its record and keeps nothing.
func reading() {
	printHeader("Table", "File, MB", "encoding/csv, s", "Reader, one core", "Two cores", "Typed table, MB", "Peak of `inspect`, MB")
	for _, kind := range []struct {
		name    string
		numeric int
	}{{"discrete", 0}, {"mixed", readingColumns / 2}, {"continuous", readingColumns}} {
		for _, rows := range []int{200_000, 2_000_000} {
			path := writeTable(rows, kind.numeric)
			peak := run(inWork("edgewise"), "inspect", path).megabytes
			bare := fastest(1, func() { parseBare(path) })
			read := func() {
				_, err := data.Read(context.Background(), path, data.Options{})
				must(err)
			}
			info, err := os.Stat(path)
			must(err)
			printRow(fmt.Sprintf("%s, %d rows", kind.name, rows), fmt.Sprint(info.Size()/1e6), fmt.Sprintf("%.3f", bare), fmt.Sprintf("%.3f", fastest(1, read)),
				fmt.Sprintf("%.3f", fastest(2, read)), fmt.Sprint(rows*(readingColumns+7*kind.numeric)/1e6), fmt.Sprintf("%.0f", peak))
			must(os.Remove(path))
		}
	}
}

func fastest(cores int, work func()) float64 {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(cores))
	best := time.Hour
	for range 3 {
		start := time.Now()
		work()
		best = min(best, time.Since(start))
	}
	return best.Seconds()
}

func parseBare(path string) {
	file, err := os.Open(path)
	must(err)
	reader := csv.NewReader(bufio.NewReaderSize(file, 1<<16))
	for reader.ReuseRecord = true; err == nil; {
		_, err = reader.Read()
	}
	must(file.Close())
}

func writeTable(rows, numeric int) string {
	file, err := os.Create(inWork("table.csv"))
	must(err)
	writer, random, cells := csv.NewWriter(file), rand.New(rand.NewPCG(1, 1)), make([]string, readingColumns)
	for row := range rows + 1 {
		for i := range cells {
			switch {
			case row == 0:
				cells[i] = fmt.Sprint("column", i)
			case i < numeric:
				cells[i] = fmt.Sprintf("%.5f", random.NormFloat64())
			default:
				cells[i] = []string{"red", "green", "blue"}[random.IntN(3)]
			}
		}
		must(writer.Write(cells))
	}
	writer.Flush()
	must(file.Close())
	return file.Name()
}
