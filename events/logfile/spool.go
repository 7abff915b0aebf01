package logfile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
)

// ErrTempFolder is in the errors of a Spool.
var ErrTempFolder = errors.New("the folder for temporary files cannot be used")

// Spool is a private temporary file, for text that has to be read more than once.
// Its errors blame the folder that it is in, and not the text.
type Spool struct{ file *os.File }

// NewSpool returns an empty spool.
func NewSpool() (*Spool, error) {
	file, err := os.CreateTemp("", "reentry-")
	if err != nil {
		return nil, blameTempFolder(err)
	}
	_ = os.Remove(file.Name()) // Where an open file cannot be removed, Close does it.
	return &Spool{file}, nil
}

func (s *Spool) Write(text []byte) (int, error) {
	n, err := s.file.Write(text)
	return n, blameTempFolder(err)
}

// ReadAt implements io.ReaderAt.
func (s *Spool) ReadAt(text []byte, offset int64) (int, error) { return s.file.ReadAt(text, offset) }

// Close removes the file.
func (s *Spool) Close() {
	_ = s.file.Close()
	_ = os.Remove(s.file.Name())
}

func blameTempFolder(err error) error {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return fmt.Errorf("%s: %w: %w; set TMPDIR to another", os.TempDir(), ErrTempFolder, failure.Err)
	}
	return err
}
