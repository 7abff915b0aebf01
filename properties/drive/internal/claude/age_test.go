package claude

import (
	"fmt"
	"testing"
	"time"
)

func TestAgedMessagesAreFarApartAndKeepTheirAttachments(t *testing.T) {
	start := time.Now().UTC().Add(-time.Second)
	var log []byte
	for i, kind := range []string{"user", "attachment", "assistant", "user"} {
		log = fmt.Appendf(log, `{"type":%q,"timestamp":%q}`+"\n", kind, start.Add(time.Duration(i)*time.Millisecond).Format(timeLayout))
	}
	aged := adapter{}.Age(log)
	var times []time.Time
	for _, match := range timestamp.FindAllSubmatch(aged, -1) {
		when, _ := time.Parse(timeLayout, string(match[1])) // The pattern admits only this layout.
		times = append(times, when)
	}
	const bridged = 5 * time.Second
	if len(aged) != len(log) || times[1].Sub(times[0]) != time.Millisecond ||
		times[2].Sub(times[1]) <= bridged || times[3].Sub(times[2]) <= bridged || time.Since(times[3]) <= bridged {
		t.Errorf("got\n%s", aged)
	}
}
