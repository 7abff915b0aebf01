package jsonl

import (
	"sync"
	"sync/atomic"

	"github.com/reentry/reentry/events/parallel"
)

// scans counts those in progress. When every core has one, reading ahead would only cost time.
var scans atomic.Int32

func hasIdleCore(cores int) bool { return int(scans.Load()) < cores }

// depthFor returns how many batches to read ahead, given how many lines the first bytes had.
// A deep queue evens out the cores, but a record takes far more memory than a short line.
func depthFor(cores, lines int, bytes int64) int {
	const recordsPerCore, least, most = 4096, 3, 10
	return cores * int(min(max(recordsPerCore*bytes/chunkSize/int64(lines+1), least), most))
}

// readAhead reads and decodes a source on all cores. The cores take turns at
// reading, and each decodes what it read, which is then still in its cache.
type readAhead[T any] struct {
	source *chunker
	turn   sync.Mutex
	// batches are in the order of the source. One may not be decoded yet.
	batches chan *batch[T]
	// longLineDone lets reading go on, so that one long line at a time is in memory.
	longLineDone chan struct{}
	stopped      atomic.Bool
}

// deliverAhead passes batches to deliver for as long as a core is idle, and reports whether that took them all.
// Nothing reads the source once it returns.
func deliverAhead[T any](source *chunker, cores, depth int, deliver func(*batch[T]) bool) bool {
	r := readAhead[T]{source: source, batches: make(chan *batch[T], depth), longLineDone: make(chan struct{})}
	go func() {
		parallel.Share(cores, cores, func(int, int) {
			for more := true; more && hasIdleCore(cores); {
				more = r.decodeNext()
			}
		})
		close(r.batches)
	}()
	for b := range r.batches {
		b.decoded.Wait()
		if !r.stopped.Load() && !deliver(b) {
			r.stopped.Store(true)
		}
		long := b.holdsLongLine()
		b.recycle()
		if long {
			r.longLineDone <- struct{}{}
		}
	}
	return !r.stopped.Load()
}

// decodeNext reports whether there was another batch.
func (r *readAhead[T]) decodeNext() bool {
	r.turn.Lock()
	if r.source.err != nil || r.stopped.Load() {
		r.turn.Unlock()
		return false
	}
	b := nextBatch[T](r.source)
	long := b.holdsLongLine()
	b.decoded.Add(1)
	r.batches <- b
	if !long {
		r.turn.Unlock()
	}
	b.decodeAll()
	b.decoded.Done()
	if long {
		<-r.longLineDone
		r.turn.Unlock()
	}
	return true
}
