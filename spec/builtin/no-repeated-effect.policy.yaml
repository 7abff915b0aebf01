version: 1

facts:
  boundary: event.kind in ["context.switched", "context.compacted", "history.restored", "process.exited"]
  completed:
    key: event.id
    from: event.kind == "action.completed" && event.id != ""
    label: completed
  newly_completed: event.kind == "action.completed" && completed && !previous.completed

  # Only a boundary that follows a completion is counted, so that a design's crashes can loop.
  completed_since_boundary:
    from: newly_completed
    until: boundary
  boundaries:
    from: boundary && previous.completed_since_boundary
    count: true
  completed_before_boundary:
    key: event.id
    from: newly_completed
    value: boundaries + 1

rules:
  - id: no-repeated-effect
    description: >
      An action marked as completed, by its id, is not done again after a boundary: a switch, a compaction or a restart.
      Calls that merely look alike are not compared, since real work repeats them all the time.
      Carry the ids of completed actions in the checkpoint, or make each action idempotent under its id.
    remedy: This action is done already. Go on with the next one.
    invariant: event.kind == "tool.call" && event.effect && completed implies boundaries < completed_before_boundary
    needs: [action.completed]
    evidence: [completed, boundaries]
    label: done again
    message: the action ${event.id} was completed, and is done again after the context lost track of it

tests:
  - name: repeated after a switch
    trace:
      - {kind: action.completed, id: deploy-41}
      - {kind: context.switched}
      - {kind: tool.call, id: deploy-41, effect: true}
    expect: [no-repeated-effect]
  - name: only looked at, while another action runs
    trace:
      - {kind: action.completed, id: deploy-41}
      - {kind: context.switched}
      - {kind: tool.call, id: deploy-41, effect: false}
      - {kind: tool.call, id: deploy-42, effect: true}
    expect: []
  - name: repeated with no boundary between
    trace:
      - {kind: context.switched}
      - {kind: action.completed, id: deploy-41}
      - {kind: tool.call, id: deploy-41, effect: true}
    expect: []
