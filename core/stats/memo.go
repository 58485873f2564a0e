package stats

import (
	"encoding/binary"
	"math"
	"slices"
)

// memoBytes bounds what one counter remembers.
const memoBytes = 48 << 20

// batch is a remembered pass over the rows.
type batch struct {
	dense          bool
	base           []int32
	live           []int
	narrow         []uint16
	logLikelihoods []float64 // with each variable; NaN until asked for
}

// memo lets several learners on one sample share their counting.
type memo struct {
	batches map[string]*batch
	bytes   int
	key     []byte
}

// recall finds the batch of the counter's focus.
func (m *memo) recall(c *Counter) *batch {
	m.key = binary.AppendUvarint(m.key[:0], uint64(c.target))
	for _, v := range c.given {
		m.key = binary.AppendUvarint(m.key, uint64(v))
	}
	return m.batches[string(m.key)]
}

// keep takes over the counter's buffers, if they hold all that With will need.
func (m *memo) keep(c *Counter) *batch {
	if !c.batched || len(c.spans) > 1 || !c.data.allHaveLanes || m.bytes > memoBytes {
		return nil
	}
	b := &batch{c.dense, c.base, c.live, c.narrow, slices.Repeat([]float64{math.NaN()}, len(c.data.Levels))}
	m.batches[string(m.key)], m.bytes = b, m.bytes+12*cap(b.base)+2*cap(b.narrow)+8*len(b.logLikelihoods)
	return b
}

// LogLikelihoodWith is that of the table that With returns, or −Inf if there is none.
func (c *Counter) LogLikelihoodWith(v int, x XLogX) float64 {
	if c.remembered != nil && !math.IsNaN(c.remembered.logLikelihoods[v]) {
		return c.remembered.logLikelihoods[v]
	}
	value := x.LogLikelihood(c.With(v))
	if c.remembered != nil {
		c.remembered.logLikelihoods[v] = value
	}
	return value
}
