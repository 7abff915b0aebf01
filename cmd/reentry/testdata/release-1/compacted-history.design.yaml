version: 1
extends: live-only.design.yaml
description: >
  The trim also appends a rollback marker to the rollout. Just after a compaction, a loader that counts the summary as a message
  cuts that in place of the prompt, and the compacted history brings the prompt back at the next restart.

actions:
  - name: trim
    also_do: [stored = stored_with_marker]
    also_emit: [{kind: undo.stored, id: p, process: owner}]

tests:
  - name: the marker is stored, and the prompt comes back all the same
    expect: [undone-stays-undone]
    states: 457
    steps: [send(p1), compact, trim(p1), restart]
