// Package typed finds the user's own words in a prompt that a client has wrapped. Reports
// quote those, while events keep the whole text, which is what the model gets.
package typed

import "strings"

// requestHeading ends the sections that the IDE extension and the app of Codex put in front of
// what the user typed, such as "# Context from my IDE setup:".
const requestHeading = "## My request for Codex:"

// Words returns what the user typed, or the whole text if it is not wrapped or nothing was typed.
func Words(text string) string {
	if !strings.HasPrefix(strings.TrimSpace(text), "#") {
		return text
	}
	// An open file that is quoted in front may hold the heading too.
	at := strings.LastIndex(text, requestHeading)
	if at < 0 || strings.TrimSpace(text[at+len(requestHeading):]) == "" {
		return text
	}
	return strings.TrimSpace(text[at+len(requestHeading):])
}
