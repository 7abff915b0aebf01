package conversation

import (
	"strings"
	"testing"
)

func TestWordsComeBackWhateverPageTheyFallOn(t *testing.T) {
	var w words
	stored := map[word]string{}
	for i, size := range []int{wordsPage, 1, 0, wordsPage - 4, 1, 1, 127, 128, 3 * wordsPage, 5, wordsPage - 2, wordsPage / 2, wordsPage / 2} {
		text := strings.Repeat(string(rune('a'+i)), size)
		stored[w.add(text)], stored[w.addName(text)] = text, text
	}
	for at, want := range stored {
		if got := w.at(at); got != want {
			t.Errorf("word %d is %.5q of %d bytes, want %.5q of %d", at, got, len(got), want, len(want))
		}
	}
}
