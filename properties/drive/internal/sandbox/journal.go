package sandbox

import (
	"slices"
	"sync"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// journal keeps the traffic of all processes in the order in which it was seen.
type journal struct {
	mu    sync.Mutex
	lines []byte
}

type entry struct {
	Time      time.Time      `json:"ts"`
	Process   int            `json:"proc"`
	Direction string         `json:"dir"`
	Message   jsontext.Value `json:"msg"`
}

// add leaves out a message that is not JSON, which ends the run with an error anyway.
func (j *journal) add(process int, direction string, message []byte) {
	line, err := json.Marshal(entry{time.Now().UTC(), process, direction, message})
	if err != nil {
		return
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	j.lines = append(append(j.lines, line...), '\n')
}

func (j *journal) bytes() []byte {
	j.mu.Lock()
	defer j.mu.Unlock()
	return slices.Clone(j.lines)
}
