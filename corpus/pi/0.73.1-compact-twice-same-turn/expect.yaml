about: A compaction that splits a turn drops the summary before it, and so two prompts.
findings:
  - context-stays-whole 2026-12-25T17-35-37-104Z_01a2ae45-c28e-775a-bf5b-c0675e984662.jsonl:14
  - kept-stays-kept 2026-12-25T17-35-37-104Z_01a2ae45-c28e-775a-bf5b-c0675e984662.jsonl:14
  - kept-stays-kept 2026-12-25T17-35-37-104Z_01a2ae45-c28e-775a-bf5b-c0675e984662.jsonl:14
restore:
  01a2ae45-c28e-775a-bf5b-c0675e984662:
    verdict: not-durable
    prompts: []
