package codex

import (
	"slices"
	"time"
)

// Only its name gives the id of a rollout that a revert started. But the id is a UUID that
// holds the time, and is made just before the file's first line.

// idLead is how long before that line the id may have been made.
const idLead = 5 * time.Second

// identifyRenamed finds the reverts among the rollouts whose names give no ids, and gives
// each the id by which another file builds on it, or else one that sorts in its place.
func identifyRenamed(heads []*head) {
	if !slices.ContainsFunc(heads, func(h *head) bool { return h.paginated && !h.named }) {
		return
	}
	heads = slices.DeleteFunc(slices.Clone(heads), func(h *head) bool { return !h.paginated })
	slices.SortStableFunc(heads, func(a, b *head) int { return a.created.Compare(b.created) })
	threads, known := map[string][]*head{}, map[string]bool{}
	for _, h := range heads {
		earlier, base := threads[h.thread], h.meta.Base.Rollout
		hasOlder := len(earlier) > 0 && earlier[0].created.Before(h.created)
		if !h.named && (hasOlder || base != "" && (h.meta.ForkedFrom == "" || base == h.thread)) {
			h.id = timePrefix(h.created) + "-renamed"
		}
		threads[h.thread], known[h.id] = append(earlier, h), true
	}
	for _, h := range heads {
		if base := h.meta.Base.Rollout; !known[base] {
			known[base] = true
			if found := madeWith(base, h, slices.Concat(threads[h.thread], threads[h.meta.ForkedFrom])); found != nil {
				found.id = base
			}
		}
	}
	for _, rollouts := range threads {
		shareIDs(rollouts)
	}
}

// madeWith returns the renamed revert that an id was made for, if it is older than the file
// which builds on it.
func madeWith(id string, user *head, rollouts []*head) (found *head) {
	for _, h := range rollouts {
		inTime := timePrefix(h.created.Add(-idLead)) < id && id < timePrefix(h.created.Add(time.Millisecond))
		if inTime && id != h.thread && h.isRevert() && !isTimeOrdered(h.id) && h.created.Before(user.created) &&
			(found == nil || h.created.Before(found.created)) {
			found = h
		}
	}
	return found
}

// shareIDs gives the copies of one file the same id, and its true one if any has that.
func shareIDs(rollouts []*head) {
	for _, h := range rollouts {
		for _, other := range rollouts {
			if !h.named && other.created.Equal(h.created) && other.meta == h.meta && (other.named || isTimeOrdered(other.id)) {
				h.id = other.id
			}
		}
	}
}
