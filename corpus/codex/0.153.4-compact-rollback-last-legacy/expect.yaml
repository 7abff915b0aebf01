about: The client counts a compaction as a turn, so it still lists a prompt that the model lost to the undo.
findings:
  - views-agree rollout-2026-12-25T10-19-41-01a2acb6-a7f1-7f63-92d9-2c8811a4970e.jsonl:42
  - undone-text-retained rollout-2026-12-25T10-19-41-01a2acb6-a7f1-7f63-92d9-2c8811a4970e.jsonl:36
restore:
  01a2acb6-a7f1-7f63-92d9-2c8811a4970e:
    verdict: at-risk
    prompts:
      - "alpha: read the README"
      - "bravo: add a unit test"
      - "probe: same process"
      - "probe: after restart"
