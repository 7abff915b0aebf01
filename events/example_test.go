package events_test

import (
	"log"
	"os"

	"github.com/reentry/reentry/events"
)

func ExampleWriter() {
	trace := events.NewWriter(os.Stdout)
	if err := trace.Write(&events.Event{Kind: events.CheckpointSaved, Thread: "t1", OK: true}); err != nil {
		log.Fatal(err)
	}
	// Output:
	// {"kind":"trace","version":1}
	// {"kind":"checkpoint.saved","thread":"t1","ok":true}
}
