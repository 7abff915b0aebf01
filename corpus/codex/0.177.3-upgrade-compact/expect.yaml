about: Codex 0.128 loses kept prompts at an undo, and 0.177 restores them from the same file.
findings:
  - kept-stays-kept rollout-2026-12-25T10-23-15-01a2acb9-eae4-7822-9ada-c374808cd36c.jsonl:38
  - kept-stays-kept rollout-2026-12-25T10-23-15-01a2acb9-eae4-7822-9ada-c374808cd36c.jsonl:38
  - context-stays-whole rollout-2026-12-25T10-23-15-01a2acb9-eae4-7822-9ada-c374808cd36c.jsonl:38
  - views-agree rollout-2026-12-25T10-23-15-01a2acb9-eae4-7822-9ada-c374808cd36c.jsonl:38
  - undone-text-retained rollout-2026-12-25T10-23-15-01a2acb9-eae4-7822-9ada-c374808cd36c.jsonl:33
restore:
  01a2acb9-eae4-7822-9ada-c374808cd36c:
    verdict: at-risk
    prompts:
      - "alpha: read the README"
      - "bravo: add a unit test"
      - "probe: same process"
      - "probe: after restart"
