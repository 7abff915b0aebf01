about: Migrating a legacy file erases the kept turns in front of an undone compaction.
findings:
  - views-agree rpc.jsonl:64
  - kept-stays-kept rollout-2026-12-25T10-27-31-01a2acbd-d489-78a3-8030-66df88e29d49.jsonl:22
  - context-stays-whole rollout-2026-12-25T10-27-31-01a2acbd-d489-78a3-8030-66df88e29d49.jsonl:22
  - kept-stays-kept rollout-2026-12-25T10-27-31-01a2acbd-d489-78a3-8030-66df88e29d49.jsonl:22
restore:
  01a2acbd-d489-78a3-8030-66df88e29d49:
    verdict: not-durable
    prompts:
      - "probe: same process"
      - "probe: after restart"
