about: A goal made in a reverted turn starts a turn after a restart.
findings:
  - no-work-from-undone-turn rollout-2026-12-25T10-22-56-01a2acb9-9f70-7e01-b21e-68e4d9942a27_01a2acb9-a1e4-78b3-9122-8e2cda60d1ec.jsonl:3
restore:
  01a2acb9-9f70-7e01-b21e-68e4d9942a27:
    verdict: durable
    prompts:
      - "alpha: read the README"
