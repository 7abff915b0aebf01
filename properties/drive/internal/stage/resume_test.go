package stage

import (
	"testing"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/properties/drive/internal/mock"
)

func TestARequestUnderAStoredSystemPromptShowsWhatWasLoaded(t *testing.T) {
	request := func(kind mock.Kind, prompts ...string) mock.Request {
		r := mock.Request{Kind: kind}
		for _, text := range prompts {
			r.Context = append(r.Context, mock.Item{Kind: events.Prompt, Text: text})
		}
		return r
	}
	title, other, stored := request(mock.Aside, question), request(mock.Aside, "a", "b", "c"), request(mock.Aside, "a", question)
	for want, requests := range map[int][]mock.Request{
		-1: {other},
		1:  {stored, request(mock.Turn, question)},
		2:  {title, other, stored, title},
	} {
		if got := openingRequest(requests); got != want {
			t.Errorf("got request %d, want %d", got, want)
		}
	}
}
