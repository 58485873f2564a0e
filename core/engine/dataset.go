package engine

import (
	"context"
	"fmt"
	"sync"

	"edgewise/core/data"
	"edgewise/core/prepare"
	"edgewise/core/stats"
	"edgewise/examples"
)

// Dataset is a data file. It remembers its latest reading and preparations, so
// that changing other settings costs nothing. Goroutines may share it.
type Dataset struct {
	Path string

	lock     sync.Mutex
	table    *data.Table
	tableKey string
	prepared map[string]*prepare.Prepared // the latest few, as a sweep's cells take turns

}

// WithRoles names the time and subject columns of an example that has them, unless the settings do.
func (d *Dataset) WithRoles(s Settings) Settings {
	if example, err := examples.Find(d.Path); err == nil && example.Timed && !s.Has("time") && !s.Has("subject") {
		return s.With("time", "time").With("subject", "subject")
	}
	return s
}

// Table reads the file as the settings say.
func (d *Dataset) Table(ctx context.Context, s Settings) (*data.Table, error) {
	d.lock.Lock()
	defer d.lock.Unlock()
	if key := s.In(Reading).With("test-data", s["test-data"]).Key(); key != d.tableKey {
		if d.table != nil && d.Path == "-" {
			return nil, fmt.Errorf("standard input cannot be read again with other settings; save it to a file first")
		}
		options := readingOptions(s)
		table, err := data.Read(ctx, d.Path, options)
		if err != nil {
			return nil, err
		}
		if s.Has("test-data") {
			if table, err = withTestData(ctx, table, s.Text("test-data"), options); err != nil {
				return nil, err
			}
		}
		d.table, d.tableKey, d.prepared = table, key, nil
	}
	return d.table, nil
}

func readingOptions(s Settings) data.Options {
	return data.Options{
		Separator: s.Text("separator"), Encoding: s.Text("encoding"), Decimal: s.Text("decimal"), Header: s.Text("header"),
		Sheet: s.Text("sheet"), NA: s.List("na"), Transpose: get[bool](s, "transpose"),
	}
}

func withTestData(ctx context.Context, table *data.Table, path string, options data.Options) (*data.Table, error) {
	test, err := data.Read(ctx, path, options)
	if err != nil {
		return nil, err
	}
	return data.Append(table, test)
}

// Prepare readies the table, or only some of its columns. The result may have Problems.
func (d *Dataset) Prepare(ctx context.Context, s Settings, only ...string) (*prepare.Prepared, error) {
	table, err := d.Table(ctx, s)
	if err != nil {
		return nil, err
	}
	options := prepare.Options{
		Ignore: s.List("ignore"), Discrete: s.List("discrete"), Ordinal: s.List("ordinal"), Continuous: s.List("continuous"), Only: only,
		Interventions: s.Text("interventions"), Subject: s.Text("subject"), Strata: s.Text("strata"),
		Time: s.Text("time"), Centre: get[bool](s, "centre"),
		Missing: s.Text("missing"), Latent: s.List("latent"), Transform: s.List("transform"), Top: s.Int("top"),
		Discretise: s.Text("discretise"), Bins: valueOf[int](s, "bins"), Cuts: s.List("cuts"), Numbers: needsNumbers(s),
	}
	if MethodOf(s).Temporal() && s.Has("time") {
		options.Lags = valueOf[int](s, "lags")
	}
	if options.Missing == "" && only != nil {
		options.Missing = "drop"
	} else if options.Missing == "" && options.Latent != nil {
		options.Missing = "em"
	}
	d.lock.Lock()
	defer d.lock.Unlock()
	key := fmt.Sprintf("%p %#v", table, options)
	if d.prepared[key] == nil {
		prepared, err := prepare.Prepare(ctx, table, options)
		if err != nil {
			return nil, err
		}
		if d.prepared == nil || len(d.prepared) >= min(16, 2e7/(table.Rows*len(table.Columns)+1)) {
			d.prepared = map[string]*prepare.Prepared{}
		}
		d.prepared[key] = prepared
	}
	return d.prepared[key], nil
}

// valueOf returns a setting, or its parameter's default.
func valueOf[T any](s Settings, name string) T {
	if !s.Has(name) {
		s = Settings{name: MustParam(name).Default}
	}
	return get[T](s, name)
}

func needsNumbers(s Settings) bool {
	return MethodOf(s).Only == stats.AllContinuous || needs("score", s.Text("score")) == stats.AllContinuous || needs("test", s.Text("test")) == stats.AllContinuous ||
		s.Text("missing") == "pairwise" && needs("score", s.Text("score")) == "" && needs("test", s.Text("test")) == ""
}
