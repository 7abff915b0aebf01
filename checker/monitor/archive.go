package monitor

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"os"
	"slices"

	"github.com/google/cel-go/common/types"
)

// archive keeps old cells in a private temporary file, so that a log with
// millions of prompts costs a few bytes of memory for each.
type archive struct {
	file    *os.File
	size    int64
	origins []*origin
	numbers map[*origin]int
	// buffer is used again by each write and read.
	buffer []byte
}

// alignment is the unit of an address, which lets 32 bits span 64 GiB.
const alignment = 16

// The first byte of a stored value.
const (
	clearedValue = "0"
	trueValue    = "t"
	intValue     = "i"
	stringValue  = "s"
)

// move takes from cells all those whose values can be stored.
func (a *archive) move(cells map[string]cell, index *archiveIndex) error {
	if err := a.open(); err != nil {
		return err
	}
	records := a.buffer[:0]
	stuck := map[string]cell{}
	for key, c := range cells {
		value, storable := encodeValue(c)
		address := (a.size + int64(len(records))) / alignment
		if !storable || address > math.MaxUint32 {
			stuck[key] = c
			continue
		}
		records = a.appendRecord(records, key, value, c.cause)
		index.add(hashOf(key), uint32(address))
	}
	if _, err := a.file.WriteAt(records, a.size); err != nil {
		return archiveError(err)
	}
	a.size, a.buffer = a.size+int64(len(records)), records
	clear(cells)
	maps.Copy(cells, stuck)
	return nil
}

func (a *archive) open() (err error) {
	if a.file != nil {
		return nil
	}
	if a.file, err = os.CreateTemp("", "reentry-"); err != nil {
		return archiveError(err)
	}
	_ = os.Remove(a.file.Name()) // Where an open file cannot be removed, close does it.
	a.numbers = map[*origin]int{}
	return nil
}

func (a *archive) close() {
	if a != nil && a.file != nil {
		_ = a.file.Close()
		_ = os.Remove(a.file.Name())
	}
}

func archiveError(err error) error {
	return fmt.Errorf("a log this long needs a temporary file: %w", err)
}

// header starts a record. The key, the value and the excerpt follow.
type header [6]uint32

const (
	originField = iota
	lineField
	numberField
	keySizeField
	valueSizeField
	excerptSizeField

	headerSize = 4 * len(header{})
)

func (a *archive) appendRecord(records []byte, key, value string, cause *mark) []byte {
	number, known := a.numbers[cause.origin]
	if !known {
		number, a.origins = len(a.origins), append(a.origins, cause.origin)
		a.numbers[cause.origin] = number
	}
	for _, field := range (header{uint32(number), cause.line, cause.number, uint32(len(key)), uint32(len(value)), uint32(len(cause.excerpt))}) {
		records = binary.LittleEndian.AppendUint32(records, field)
	}
	records = append(append(append(records, key...), value...), cause.excerpt...)
	return append(records, make([]byte, -len(records)&(alignment-1))...)
}

func (a *archive) find(index *archiveIndex, key string) (cell, error) {
	for address := range index.candidates(hashOf(key)) {
		h, body, err := a.record(address)
		if err != nil {
			return cell{}, archiveError(err)
		}
		if string(body[:h[keySizeField]]) == key {
			rest := string(body[h[keySizeField]:])
			c := decodeValue(rest[:h[valueSizeField]])
			c.cause = &mark{origin: a.origins[h[originField]], excerpt: rest[h[valueSizeField]:], line: h[lineField], number: h[numberField]}
			return c, nil
		}
	}
	return cell{}, nil
}

// record returns a body that is valid until the archive's next use.
func (a *archive) record(address uint32) (h header, body []byte, err error) {
	const usualSize = 256
	for size := usualSize; ; {
		record := slices.Grow(a.buffer[:0], size)[:size]
		n, err := a.file.ReadAt(record, int64(address)*alignment)
		if n < headerSize || err != nil && !errors.Is(err, io.EOF) {
			return h, nil, err
		}
		for i := range h {
			h[i] = binary.LittleEndian.Uint32(record[4*i:])
		}
		whole := headerSize + int(h[keySizeField]+h[valueSizeField]+h[excerptSizeField])
		if whole <= size {
			return h, record[headerSize:whole], nil
		}
		size = whole
	}
}

func encodeValue(c cell) (encoded string, storable bool) {
	switch value := c.value.(type) {
	case nil:
		return clearedValue, true
	case types.Bool:
		return trueValue, bool(value)
	case types.Int:
		return string(binary.AppendVarint([]byte(intValue), int64(value))), true
	case types.String:
		return stringValue + string(value), true
	}
	return "", false
}

func decodeValue(encoded string) cell {
	switch sort, rest := encoded[:1], encoded[1:]; sort {
	case trueValue:
		return cell{value: types.True}
	case intValue:
		number, _ := binary.Varint([]byte(rest))
		return cell{value: types.Int(number)}
	case stringValue:
		return cell{value: types.String(rest)}
	}
	return cell{}
}
