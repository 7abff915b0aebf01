package library

import (
	"slices"
	"time"

	"github.com/reentry/reentry/events/internal/codex/format"
)

// Only its name gives the id of a rollout that a revert started. But the id is a UUID that
// holds the time, and is made just before the file's first line.

// idLead is how long before that line the id may have been made.
const idLead = 5 * time.Second

// identifyRenamed finds the reverts among the rollouts whose names give no ids, and gives
// each the id by which another file builds on it, or else one that sorts in its place.
func identifyRenamed(heads []*Head) {
	if !slices.ContainsFunc(heads, func(h *Head) bool { return h.Paginated && !h.named }) {
		return
	}
	heads = slices.DeleteFunc(slices.Clone(heads), func(h *Head) bool { return !h.Paginated })
	slices.SortStableFunc(heads, func(a, b *Head) int { return a.Created.Compare(b.Created) })
	threads, known := map[string][]*Head{}, map[string]bool{}
	for _, h := range heads {
		earlier, base := threads[h.Thread], h.Meta.Base.Rollout
		hasOlder := len(earlier) > 0 && earlier[0].Created.Before(h.Created)
		if !h.named && (hasOlder || base != "" && (h.Meta.ForkedFrom == "" || base == h.Thread)) {
			h.ID = format.TimePrefix(h.Created) + "-renamed"
		}
		threads[h.Thread], known[h.ID] = append(earlier, h), true
	}
	for _, h := range heads {
		if base := h.Meta.Base.Rollout; !known[base] {
			known[base] = true
			if found := madeWith(base, h, slices.Concat(threads[h.Thread], threads[h.Meta.ForkedFrom])); found != nil {
				found.ID = base
			}
		}
	}
	for _, rollouts := range threads {
		shareIDs(rollouts)
	}
}

// madeWith returns the renamed revert that an id was made for, if it is older than the file
// which builds on it.
func madeWith(id string, user *Head, rollouts []*Head) (found *Head) {
	for _, h := range rollouts {
		inTime := format.TimePrefix(h.Created.Add(-idLead)) < id && id < format.TimePrefix(h.Created.Add(time.Millisecond))
		if inTime && id != h.Thread && h.IsRevert() && !format.IsTimeOrdered(h.ID) && h.Created.Before(user.Created) &&
			(found == nil || h.Created.Before(found.Created)) {
			found = h
		}
	}
	return found
}

// shareIDs gives the copies of one file the same id, and its true one if any has that.
func shareIDs(rollouts []*Head) {
	for _, h := range rollouts {
		for _, other := range rollouts {
			if !h.named && other.Created.Equal(h.Created) && other.Meta == h.Meta && (other.named || format.IsTimeOrdered(other.ID)) {
				h.ID = other.ID
			}
		}
	}
}
