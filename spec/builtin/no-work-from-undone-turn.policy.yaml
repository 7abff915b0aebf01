version: 1

facts:
  scheduled_in:
    key: 'event.kind == "turn.started" ? event.ref : event.id'
    from: event.kind == "work.scheduled"
    value: event.turn
    label: scheduled
  turn_undone:
    key: 'event.kind == "turn.started" ? scheduled_in : event.turn'
    from: event.kind == "prompt.undone" && event.turn != ""
    until: event.kind == "prompt.redone"
    label: its turn undone
  delegated_in:
    key: event.id
    from: event.kind == "work.delegated"
    value: event.turn
    label: delegated
  delegation_undone:
    key: 'event.kind == "work.returned" ? delegated_in : event.turn'
    from: event.kind == "prompt.undone" && event.turn != ""
    until: event.kind == "prompt.redone"
    label: its turn undone
  returned_late:
    key: event.id
    from: event.kind == "work.returned" && delegation_undone

rules:
  - id: no-work-from-undone-turn
    severity: warning
    description: >
      No goal or queued input of an undone turn starts a turn later, and no subagent of one goes on working.
      Goals, queues and subagents are kept outside the history, so an undo leaves them armed, and a mere resume can set them off.
      Clear the goal and the queue, and interrupt the subagents, when you undo the turn that made them.
    checks:
      - invariant: event.kind == "turn.started" && event.ref != "" && event.reason != "queue" implies !turn_undone
        needs: [work.scheduled]
        evidence: [scheduled_in, turn_undone]
        label: started a turn
        message: the ${event.reason == "goal"?"goal":"waiting work"} ${quoted.scheduled_in} started a turn, although the turn that made it was undone
      - invariant: event.kind == "turn.started" && event.ref != "" && event.reason == "queue" implies !turn_undone
        needs: [work.scheduled, input.accepted]
        evidence: [scheduled_in, turn_undone]
        label: started a turn
        message: the input ${quoted.scheduled_in} started a turn, although the turn that it was queued behind was undone
      # Reported once for each piece of work.
      - invariant: event.kind == "work.returned" && delegation_undone implies previous.returned_late
        evidence: [delegated_in, delegation_undone]
        label: went on
        message: the subagent ${event.name} went on with its work, although the turn that asked for it was undone

tests:
  - name: a subagent outlives its turn
    trace:
      - {kind: work.delegated, id: c1, turn: t1, name: kid}
      - {kind: prompt.undone, id: p1, turn: t1}
      - {kind: work.returned, id: c1, name: kid}
    expect: [no-work-from-undone-turn]
  - name: a subagent is done before the undo
    trace:
      - {kind: work.delegated, id: c1, turn: t1, name: kid}
      - {kind: work.returned, id: c1, name: kid}
      - {kind: prompt.undone, id: p1, turn: t1}
    expect: []
  - name: the goal of an undone turn starts a turn
    trace:
      - {kind: work.scheduled, id: g1, turn: t1, reason: goal, text: deploy to production}
      - {kind: prompt.undone, id: p1, turn: t1}
      - {kind: turn.started, turn: t2, ref: g1, reason: goal}
    expect: [no-work-from-undone-turn]
  - name: the goal of a kept turn does
    trace:
      - {kind: work.scheduled, id: g1, turn: t1, reason: goal}
      - {kind: prompt.undone, id: p2, turn: t2}
      - {kind: turn.started, turn: t3, ref: g1, reason: goal}
    expect: []
  - name: input queued behind an undone turn starts a turn
    trace:
      - {kind: work.scheduled, id: q1, turn: t1, reason: queue, text: then announce the release}
      - {kind: prompt.undone, id: p1, turn: t1}
      - {kind: turn.started, turn: t2, ref: q1, reason: queue}
    expect: [no-work-from-undone-turn]
