package logs

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"

	"github.com/reentry/reentry/events/internal/native"
	"github.com/reentry/reentry/events/logfile"
	"github.com/reentry/reentry/events/parallel"
)

// glance is how much is read of a file that nothing marks as a log. A folder may hold
// large JSON files of other sorts.
const glance = 1 << 20

// headSize is how much is read of every file, to see what sort it is.
const headSize = 4 << 10

// candidate is a file that may be a log. With none of the other fields set, it is passed over.
type candidate struct {
	file *logfile.File
	// group is the list of the files that share its format.
	group *[]*logfile.File
	// err fails the run, and doubt is a warning.
	err, doubt error
	// seam is the line at which a second log begins.
	seam int
}

// classifyAll looks at the candidates on all cores, and files them in their own order.
func (in *Inputs) classifyAll() {
	parallel.Each(len(in.candidates), func(i int) { in.classify(&in.candidates[i]) })
	for _, c := range in.candidates {
		switch {
		case c.seam > 0:
			in.fail(fmt.Sprintf("%s:%d", c.file.Path, c.seam), errJoined)
		case c.group != nil:
			*c.group, in.Files = append(*c.group, c.file), append(in.Files, c.file)
		case c.err != nil:
			in.fail(c.file.Path, c.err)
		case c.file.Named:
			in.fail(c.file.Path, fmt.Errorf("not a log: %w", cmp.Or(c.doubt, errUnknownFormat)))
		default:
			in.passOver(c.file.Path, c.doubt)
		}
	}
}

var (
	errUnknownFormat = errors.New(`its first lines are not those of an agent's log, nor events with a "kind"`)
	errJoined        = errors.New("a second log has begun by this line, and logs that are joined would be misjudged; name the files, or their folder")
)

func (in *Inputs) classify(c *candidate) {
	f := c.file
	expected := f.Named || logName.MatchString(f.Path)
	head, err := readHead(f)
	layout := notJSONLines(head)
	switch {
	case isArchive(f.Path, head):
		c.doubt = errArchive
	case err != nil && expected:
		c.err = err
	case len(head) == 0 && f.Named:
		c.group = cmp.Or(in.groupOf(f), &in.traces)
	case laidOut.Match(head):
		// Its inner lines could pass for records.
		if expected || in.groupOf(asLines(f)) != nil {
			c.doubt = layout
		}
	case expected:
		c.group, c.doubt = in.recognize(f, head), layout
	case len(head) > 0 && layout == nil:
		c.group = in.recognize(&logfile.File{Path: f.Path, Size: min(f.Size, glance)}, head)
	}
	if isPipe := f.Content != nil; c.group != nil && (isPipe || c.group != &in.traces && !namedByHost(f)) {
		c.seam = secondLog(f)
	}
}

// IsLog reports whether the file at path is a log or a trace, or several that were joined.
func IsLog(path string) bool {
	in := Find([]string{path})
	defer in.Close()
	return len(in.Files) > 0 || errors.Is(errors.Join(in.Errors...), errJoined)
}

func (in *Inputs) recognize(f *logfile.File, head []byte) *[]*logfile.File {
	// The first lines usually tell, and spare each reader a search through another's log.
	if lines := head[:bytes.LastIndexByte(head, '\n')+1]; len(lines) > 0 {
		if group := in.groupOf(logfile.InMemory(lines)); group != nil {
			return group
		}
	}
	return in.groupOf(f)
}

func (in *Inputs) groupOf(f *logfile.File) *[]*logfile.File {
	for i, h := range hosts {
		if h.recognize(f) {
			return &in.byHost[i]
		}
	}
	if native.Recognize(f) {
		return &in.traces
	}
	return nil
}

func readHead(f *logfile.File) ([]byte, error) {
	text, err := f.Open()
	if err != nil {
		return nil, err
	}
	defer text.Close()
	head := bytes.NewBuffer(make([]byte, 0, headSize+bytes.MinRead))
	_, err = head.ReadFrom(io.LimitReader(text, headSize))
	return bytes.TrimSpace(head.Bytes()), err
}
