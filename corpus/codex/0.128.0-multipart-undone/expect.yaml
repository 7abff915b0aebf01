about: An undone prompt of two parts comes back with a compaction, which runs the parts together.
findings:
  - one-writer rollout-2026-12-25T17-28-14-01a2ae3f-0237-77d0-8897-7ac7a4efdb04.jsonl:31
  - undo-is-durable rollout-2026-12-25T17-28-14-01a2ae3f-0237-77d0-8897-7ac7a4efdb04.jsonl:32
  - undone-stays-undone rollout-2026-12-25T17-28-14-01a2ae3f-0237-77d0-8897-7ac7a4efdb04.jsonl:35
