package claude_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/reentry/reentry/events/logfile"
)

// FuzzTree builds valid rows that point anywhere, which changing the bytes of a
// transcript seldom does. Each three bytes are one line: its sort and two names.
func FuzzTree(f *testing.F) {
	f.Add([]byte{0, 1, 0, 1, 2, 1, 0, 3, 2, 4, 4, 3, 0, 5, 2, 8, 0, 0, 4, 6, 5})
	f.Add([]byte{0, 1, 2, 0, 2, 1, 7, 1, 2, 6, 2, 0, 9, 3, 1})
	f.Add([]byte{2, 1, 0, 3, 2, 1, 5, 3, 2, 10, 4, 9, 11, 1, 1, 0, 5, 4})
	f.Fuzz(readTree)
}

func readTree(t *testing.T, plan []byte) {
	for _, version := range []string{"2.1.358", "2.0.77"} {
		l := session().release(version)
		for rest := plan; len(rest) >= 3; rest = rest[3:] {
			addLine(l, rest[0], fmt.Sprint("n", rest[1]%16), fmt.Sprint("n", rest[2]%16))
		}
		wellFormed(t, read(t, logfile.Options{Thread: "s", Cursor: "n2"}, nil, l.file()))
	}
}

func addLine(l *log, sort byte, id, other string) {
	if l.from(other); other == "n0" {
		l.from(nil)
	}
	switch sort % 13 {
	case 0:
		l.prompt(id)
	case 1:
		l.reply(id)
	case 2:
		l.call(id)
	case 3:
		l.row("user", id, says([]fields{{"type": "tool_result", "tool_use_id": other}}))
	case 4:
		l.compact(id, other)
	case 5:
		l.boundary(id, fields{"preservedSegment": fields{"headUuid": "n1", "tailUuid": other, "anchorUuid": id}})
	case 6:
		l.hint(id)
	case 7:
		l.storedRewind(l.tip, id)
	case 8:
		l.exit()
	case 9:
		l.request(id, other)
	case 10:
		l.row("attachment", id)
	case 11:
		l.row("progress", id)
	default:
		l.from(other + "-summary").prompt(id)
	}
}

func TestRandomTreesAreWellFormed(t *testing.T) {
	random := rand.NewChaCha8([32]byte{})
	for range 300 {
		plan := make([]byte, 3*20)
		_, _ = random.Read(plan) // It never fails.
		readTree(t, plan)
	}
}
