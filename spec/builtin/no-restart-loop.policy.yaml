version: 1

params:
  # So many turns that one prompt starts are a loop,
  turns_in_loop: 3
  # if each follows the end of the last within this time.
  restart_gap: 1s
  # Shorter prompts are stock phrases, such as "continue", which scripts send again on purpose.
  min_length: 16

facts:
  started: event.kind == "turn.started"
  replied_at:
    from: event.kind == "reply.recorded"
    until: started
    value: event.time
  ended_at:
    from: event.kind == "turn.ended"
    until: started
    value: event.time
  # Where a host logs no end, a turn ends as the next one starts. Its last reply then tells when it was over.
  over_at: 'previous.ended_at == event.time ? previous.replied_at : previous.ended_at'
  hasty:
    from: started && over_at.getFullYear() > 1 && event.time >= over_at && event.time - over_at <= duration(restart_gap)
    until: started
  awaits_prompt:
    from: started
    until: event.kind == "prompt.recorded"
  opens: event.kind == "prompt.recorded" && previous.awaits_prompt && event.reason != "inherited"
  opening:
    from: opens
    until: event.kind == "prompt.undone"
    value: 'event.length >= min_length ? event.digest : ""'
  repeats:
    from: opens
    value: 'hasty && opening != "" && opening == previous.opening ? int(previous.repeats) + 1 : 1'
    label: sent

rules:
  - id: no-restart-loop
    severity: warning
    description: >
      One prompt does not start turn after turn, faster than anyone could send it. The limits are the parameters turns_in_loop
      and restart_gap; a prompt that is merely repeated is normal, and so is a stock phrase (shorter than min_length).
      A queue that fails to remove what it has delivered spends tokens
      and repeats effects until someone stops it. Take input off the queue as its turn starts.
    # Reported once for each loop.
    invariant: opens implies repeats != turns_in_loop
    trigger: opens && opening != "" && opening == previous.opening
    evidence: [repeats]
    label: sent again
    message: one prompt started ${repeats} turns in a row, each within ${restart_gap} of the end of the last

tests:
  - name: a queue delivers its prompt again and again
    trace:
      - {kind: turn.started, time: 100}
      - {kind: prompt.recorded, text: add a unit test for it}
      - {kind: turn.ended, time: 110}
      - {kind: turn.started, time: 110.05}
      - {kind: prompt.recorded, text: add a unit test for it}
      - {kind: turn.ended, time: 120}
      - {kind: turn.started, time: 121}
      - {kind: prompt.recorded, text: add a unit test for it}
    expect: [no-restart-loop]
  - name: a person repeats it
    trace:
      - {kind: turn.started, time: 100}
      - {kind: prompt.recorded, text: add a unit test for it}
      - {kind: turn.ended, time: 110}
      - {kind: turn.started, time: 110.05}
      - {kind: prompt.recorded, text: add a unit test for it}
      - {kind: turn.ended, time: 120}
      - {kind: turn.started, time: 123}
      - {kind: prompt.recorded, text: add a unit test for it}
    expect: []
  - name: a script sends different prompts
    trace:
      - {kind: turn.started, time: 100}
      - {kind: prompt.recorded, text: add a unit test for it}
      - {kind: turn.ended, time: 110}
      - {kind: turn.started, time: 110.05}
      - {kind: prompt.recorded, text: run the whole test suite}
      - {kind: turn.ended, time: 120}
      - {kind: turn.started, time: 120.05}
      - {kind: prompt.recorded, text: add a unit test for it}
    expect: []
  - name: the log shows no end but the next start
    trace:
      - {kind: turn.started, time: 100}
      - {kind: prompt.recorded, text: add a unit test for it}
      - {kind: turn.ended, time: 200}
      - {kind: turn.started, time: 200}
      - {kind: prompt.recorded, text: add a unit test for it}
      - {kind: turn.ended, time: 300}
      - {kind: turn.started, time: 300}
      - {kind: prompt.recorded, text: add a unit test for it}
    expect: []
