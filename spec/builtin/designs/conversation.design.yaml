version: 1
design: conversation
description: >
  What Codex, Claude Code and pi do to prompts and summaries when nothing goes wrong: they record, compact, switch and undo, and a restart changes nothing.
  It is made for `check --design`. Items are numbered in the order in which they are recorded.
use: [undone-stays-undone, kept-stays-kept]

params:
  items: 4  # The most prompts, summaries and switches. For logs, raise it at will.

names: [summary, summarised, switched, lifts, lifts_more, lifts_quietly, keeps]

state:
  count: 0
  branch: {type: list(int), init: []}                   # All that was not undone.
  context: {type: list(int), init: []}                  # What the model gets of it.
  compacted: {type: "map(int, list(int))", init: {}}    # For each summary or switch on the branch, the context that it began.

define:
  prompts_in(some, summaries): some.filter(i, !(i in summaries))
  summaries_in(some, summaries): some.filter(i, i in summaries)
  # A context has at most one summary.
  in_front(some, summaries): cel.bind(at, some.transformList(n, i, i in summaries, n), some.slice(0, (at + [0])[0]))
  behind(some, summaries): prompts_in(some.slice(size(in_front(some, summaries)), size(some)), summaries)
  # The context that the branch gives: that of its last compaction, and what came after.
  rebuilt: >
    cel.bind(last, ([0] + summaries_in(branch, compacted)).reverse()[0],
      (last == 0 ? [] : compacted[last]) + branch.filter(i, i > last))

actions:
  - name: send
    when: count < items
    do: [count = count + 1, "branch = branch + [count]", "context = context + [count]"]
    emit: [{kind: prompt.recorded, id: string(count)}]

  - name: compact
    description: The newest prompts may be kept word for word. Codex puts the summary after them, and the others in front.
    each:
      kept: lists.range(size(prompts_in(context, compacted)) + 1)
      summary_last: "kept == 0 ? [false] : [false, true]"
    when: count < items
    do:
      - count = count + 1
      - branch = branch + [count]
      - context = cel.bind(all, prompts_in(context, compacted), all.slice(size(all) - kept, size(all)))
      - "context = summary_last ? context + [count] : [count] + context"
      - compacted[count] = context
    emit:
      - {kind: context.compacted}
      - {kind: history.left, each: {i: "in_front(previous.context, compacted)"}, when: "!(i in context)", id: string(i), reason: summarised}
      - {kind: item.left, each: {i: "summaries_in(previous.context, compacted)"}, id: string(i), item: summary, reason: summarised}
      - {kind: history.left, each: {i: "behind(previous.context, compacted)"}, when: "!(i in context)", id: string(i), reason: summarised}
      - {kind: item.recorded, id: string(count), item: summary}

  - name: switch
    description: Codex can start a new window with no summary.
    when: count < items && context != []
    do: [count = count + 1, "branch = branch + [count]", "context = []", "compacted[count] = []"]
    emit:
      - {kind: context.switched}
      - {kind: history.left, each: {i: "prompts_in(previous.context, compacted)"}, id: string(i), reason: switched}
      - {kind: item.left, each: {i: "summaries_in(previous.context, compacted)"}, id: string(i), item: summary, reason: switched}

  - name: undo
    description: >
      The user goes back to before a prompt. That lifts the compactions since, and what they replaced comes back.
      Codex may lift one that opened the prompt's turn as well.
      Claude Code keeps a summary that stands in front of the prompt, and does not say that the undone prompts under a lifted one are gone.
    each:
      p: prompts_in(branch, compacted)
      way: >
        [lifts] + (p - 1 in compacted ? [lifts_more] : [])
        + (!(p in context) ? [lifts_quietly] : context[0] in compacted && context[0] > p ? [keeps] : [])
    do:
      - "branch = branch.filter(i, i < (way == lifts_more ? p - 1 : p) || way == keeps && i in compacted)"
      - compacted = compacted.transformMap(s, began, s in branch, began.filter(i, i in branch))
      - context = rebuilt
    emit:
      - {kind: prompt.undone, id: string(p)}
      - {kind: prompt.undone, each: {i: "prompts_in(previous.branch, previous.compacted)"}, when: i > p, id: string(i)}
      - {kind: history.left, each: {i: "in_front(previous.context, previous.compacted)"}, when: i >= p, id: string(i)}
      - {kind: item.left, each: {i: "summaries_in(previous.context, previous.compacted)"}, when: "!(i in context)", id: string(i), item: summary}
      - {kind: history.left, each: {i: "behind(previous.context, previous.compacted)"}, when: i >= p, id: string(i)}
      - {kind: history.left, each: {i: "prompts_in(previous.branch, previous.compacted)"}, when: way != lifts_quietly && i >= p && !(i in previous.context), id: string(i)}
      - {kind: history.entered, each: {i: "in_front(context, compacted)"}, when: "!(i in previous.context)", id: string(i)}
      - {kind: item.entered, each: {i: "summaries_in(context, compacted)"}, when: "!(i in previous.context)", id: string(i), item: summary}
      - {kind: history.entered, each: {i: "behind(context, compacted)"}, when: "!(i in previous.context)", id: string(i)}

  - name: restart
    fault: true
    emit: [{kind: history.restored}]

done: count == items

tests:
  - name: nothing is lost, and nothing comes back
    expect: []
    states: 507
