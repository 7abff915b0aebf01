about: An undo across the only compaction erases the turns that were to be kept.
findings:
  - kept-stays-kept rollout-2026-12-25T10-18-34-01a2acb5-a33a-7952-bbff-c8d347d82e04.jsonl:48
  - kept-stays-kept rollout-2026-12-25T10-18-34-01a2acb5-a33a-7952-bbff-c8d347d82e04.jsonl:48
  - context-stays-whole rollout-2026-12-25T10-18-34-01a2acb5-a33a-7952-bbff-c8d347d82e04.jsonl:48
  - views-agree rollout-2026-12-25T10-18-34-01a2acb5-a33a-7952-bbff-c8d347d82e04.jsonl:48
  - undone-text-retained rollout-2026-12-25T10-18-34-01a2acb5-a33a-7952-bbff-c8d347d82e04.jsonl:33
restore:
  01a2acb5-a33a-7952-bbff-c8d347d82e04:
    verdict: not-durable
    prompts:
      - "probe: same process"
      - "probe: after restart"
