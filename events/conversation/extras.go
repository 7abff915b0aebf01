package conversation

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/reentry/reentry/events"
	"github.com/reentry/reentry/events/jsonl"
)

// extrasSource is a Source that knows more of a part than its text.
type extrasSource interface {
	Extras(record jsonl.Span, part int) *events.Extras
}

func (p Place) extras() *events.Extras {
	source, ok := p.Source.(extrasSource)
	if !ok {
		return nil
	}
	return source.Extras(p.Span, p.Part)
}

// Copied says that from here on the host takes an item from a copy, which may lack its media.
func (c *Conversation) Copied(i Index, place Place) {
	if !c.GivesExtras {
		return
	}
	if c.Items.copies == nil {
		c.Items.copies = map[Index]Place{}
	}
	c.Items.copies[i] = place
}

// extrasByID serves as events.Event.Extras. It costs nothing until it is asked.
func (t *Items) extrasByID() func(id string) *events.Extras {
	var byID map[string]Index
	return func(id string) *events.Extras {
		if byID == nil {
			byID = map[string]Index{}
			for i := Index(1); i <= t.Last(); i++ {
				byID[t.ID(i)] = i
			}
		}
		if place, ok := t.copies[byID[id]]; ok {
			return place.extras()
		}
		return t.At(byID[id]).Place.extras()
	}
}

// Media returns the blocks that are not text in a JSON list, as events.Extras names them.
// Their spelling does not count, nor does a mark for the API's cache.
func Media(list jsonl.Raw) (media []string) {
	if list.Kind() != '[' {
		return nil
	}
	var blocks []map[string]jsonl.Raw
	_ = list.Decode(&blocks) // What is no object is no block.
	for _, block := range blocks {
		sort := block["type"].Text()
		if sort == "" || strings.HasSuffix(sort, "text") || sort == "tool_result" {
			continue
		}
		var content []byte
		for _, name := range slices.Sorted(maps.Keys(block)) {
			if name != "cache_control" && block[name].Kind() != 'n' {
				content = fmt.Appendf(content, "%q%s", name, block[name].Canonical())
			}
		}
		media = append(media, Medium(strings.TrimPrefix(sort, "input_"), content))
	}
	return media
}

// Medium returns one entry of events.Extras.Media.
func Medium(sort string, content []byte) string {
	sum := sha256.Sum256(content)
	return fmt.Sprintf("%s %x", sort, sum[:4])
}

// ending is empty where it is not known.
func (p *Piece) ending() events.Ending {
	if p.Extras == nil {
		return ""
	}
	return p.Extras.Ending
}

func (p *Piece) failed() bool { return p.Ended == events.Failed || p.ending() == events.Failed }

// hidesFailure reports whether a result that said its call failed says the opposite later.
func (p *Piece) hidesFailure(later *Piece) bool {
	return p.ending() == events.Failed && later.ending() == events.Succeeded
}

// changesBesidesText words what else differs in the later version of a piece. What only one side knows is no difference.
func (p *Piece) changesBesidesText(later *Piece) (changes []string) {
	if p.Kind == events.Call && p.Name != later.Name {
		changes = append(changes, "the tool is "+later.Name+" instead of "+p.Name)
	}
	was, is := p.ending(), later.ending()
	if p.Extras == nil && later.Extras == nil && p.sameText(later) {
		// A trace has the flag only on a tool.result, which for some hosts is read off the text.
		was, is = p.Ended, later.Ended
	}
	if was != is && was != "" && is != "" {
		changes = append(changes, fmt.Sprintf("it said that the call %s, and says that it %s", was, is))
	}
	if p.Extras != nil && later.Extras != nil && !slices.Equal(p.Extras.Media, later.Extras.Media) {
		changes = append(changes, mediaChange(p.Extras.Media, later.Extras.Media))
	}
	return changes
}

// mediaChange gives no hash, which in a redacted report would confirm a guess.
func mediaChange(was, is []string) string {
	sorts := func(media []string) string {
		if len(media) == 0 {
			return "only text"
		}
		var names []string
		for _, medium := range media {
			names = append(names, medium[:strings.LastIndexByte(medium, ' ')])
		}
		return "[" + strings.Join(names, ", ") + "]"
	}
	if sorts(was) == sorts(is) {
		return "its " + sorts(was) + " has other content"
	}
	return "it had " + sorts(was) + ", and has " + sorts(is)
}
