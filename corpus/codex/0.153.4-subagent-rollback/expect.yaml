about: A rollback counts a subagent's message as a turn, so the model still gets the undone prompt.
findings:
  - undone-stays-undone rollout-2026-12-25T17-28-17-01a2ae3f-0dcf-7841-accd-194bf63311de.jsonl:38
  - views-agree rollout-2026-12-25T17-28-17-01a2ae3f-0dcf-7841-accd-194bf63311de.jsonl:38
