about: The client is shown a compaction that the rollout lacks, so a restart sends the whole history.
findings:
  - compaction-stays-applied rollout-2026-12-20T09-00-00-01a29400-0000-7c5c-b56b-53d1d506441f.jsonl:29
