package conversation

import (
	"encoding/binary"
	"strings"
)

// words stores strings one after another, each behind its length. Reading one copies nothing.
type words struct {
	// pages are filled in turn, so that growing copies nothing either. A long string overfills its page.
	pages []*strings.Builder
	// names holds those of tools and the like, of which a thread has few.
	names map[string]word
}

// word is one more than a string's place in words. Zero is the empty string.
type word uint32

const wordsPage = 4 << 10

func (w *words) add(text string) word {
	if text == "" {
		return 0
	}
	var space [binary.MaxVarintLen64]byte
	length := binary.AppendUvarint(space[:0], uint64(len(text)))
	if len(w.pages) == 0 {
		w.pages = append(w.pages, new(strings.Builder)) // Most threads are short, so the first page starts empty.
	}
	page := w.pages[len(w.pages)-1]
	if page.Len()+len(length)+len(text) > wordsPage {
		page = new(strings.Builder)
		page.Grow(max(wordsPage, len(length)+len(text)))
		w.pages = append(w.pages, page)
	}
	start := (len(w.pages)-1)*wordsPage + page.Len()
	page.Grow(len(length) + len(text))
	page.Write(length)
	page.WriteString(text)
	return word(start + 1)
}

// addUnless returns known if that is the text already.
func (w *words) addUnless(known word, text string) word {
	if w.at(known) == text {
		return known
	}
	return w.add(text)
}

// addName stores a text once, however often it is added.
func (w *words) addName(name string) word {
	stored, known := w.names[name]
	if known || name == "" {
		return stored
	}
	if w.names == nil {
		w.names = map[string]word{}
	}
	stored = w.add(name)
	w.names[w.at(stored)] = stored
	return stored
}

func (w *words) at(stored word) string {
	if stored == 0 {
		return ""
	}
	rest := w.pages[(stored-1)/wordsPage].String()[(stored-1)%wordsPage:]
	length, width := binary.Uvarint([]byte(rest[:min(len(rest), binary.MaxVarintLen32)]))
	return rest[width:][:length]
}
