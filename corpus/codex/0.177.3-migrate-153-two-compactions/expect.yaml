about: Migrating a legacy file brings back a prompt that was undone after two compactions.
findings:
  - views-agree rpc.jsonl:79
  - context-stays-whole rollout-2026-12-25T10-29-09-01a2acbf-53ad-7643-8960-7d12929cfe98.jsonl:34
  - undone-stays-undone rollout-2026-12-25T10-29-09-01a2acbf-53ad-7643-8960-7d12929cfe98.jsonl:34
restore:
  01a2acbf-53ad-7643-8960-7d12929cfe98:
    verdict: not-durable
    prompts:
      - "alpha: read the README"
      - "bravo: add a unit test"
      - "charlie: deploy to production"
      - "probe: same process"
      - "probe: after restart"
