package engine

import (
	"context"
	"fmt"
	"sync"

	"edgewise/core/data"
	"edgewise/core/prepare"
	"edgewise/core/stats"
)

// Dataset is a data file. It remembers its latest reading and preparation, so
// that changing other settings costs nothing. Goroutines may share it.
type Dataset struct {
	Path string

	lock                  sync.Mutex
	table                 *data.Table
	prepared              *prepare.Prepared
	tableKey, preparedKey string
}

// Table reads the file as the settings say.
func (d *Dataset) Table(ctx context.Context, s Settings) (*data.Table, error) {
	d.lock.Lock()
	defer d.lock.Unlock()
	if key := s.In(Reading).Key(); key != d.tableKey {
		if d.table != nil && d.Path == "-" {
			return nil, fmt.Errorf("standard input cannot be read again with other settings; save it to a file first")
		}
		table, err := data.Read(ctx, d.Path, data.Options{
			Separator: s.Text("separator"), Encoding: s.Text("encoding"), Decimal: s.Text("decimal"), Header: s.Text("header"),
			Sheet: s.Text("sheet"), NA: s.List("na"), Transpose: get[bool](s, "transpose"),
		})
		if err != nil {
			return nil, err
		}
		d.table, d.tableKey = table, key
	}
	return d.table, nil
}

// Prepare readies the table, or only some of its columns. The result may have Problems.
func (d *Dataset) Prepare(ctx context.Context, s Settings, only ...string) (*prepare.Prepared, error) {
	table, err := d.Table(ctx, s)
	if err != nil {
		return nil, err
	}
	options := prepare.Options{
		Ignore: s.List("ignore"), Discrete: s.List("discrete"), Ordinal: s.List("ordinal"), Continuous: s.List("continuous"), Only: only,
		Interventions: s.Text("interventions"), Missing: valueOf[string](s, "missing"), Transform: s.List("transform"), Top: s.Int("top"),
		Discretise: s.Text("discretise"), Bins: valueOf[int](s, "bins"), Cuts: s.List("cuts"), Numbers: needsNumbers(s),
	}
	d.lock.Lock()
	defer d.lock.Unlock()
	if key := fmt.Sprintf("%p %#v", table, options); key != d.preparedKey {
		prepared, err := prepare.Prepare(ctx, table, options)
		if err != nil {
			return nil, err
		}
		d.prepared, d.preparedKey = prepared, key
	}
	return d.prepared, nil
}

// valueOf returns a setting, or its parameter's default.
func valueOf[T any](s Settings, name string) T {
	if !s.Has(name) {
		s = Settings{name: MustParam(name).Default}
	}
	return get[T](s, name)
}

func needsNumbers(s Settings) bool {
	return needs("score", s.Text("score")) == stats.AllContinuous || needs("test", s.Text("test")) == stats.AllContinuous ||
		s.Text("missing") == "pairwise" && needs("score", s.Text("score")) == "" && needs("test", s.Text("test")) == ""
}
