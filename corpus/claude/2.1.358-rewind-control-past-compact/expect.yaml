about: A rewind behind a compaction is acknowledged and stored, and the next resume ignores it.
findings:
  - kept-stays-kept 04562de9-a4e8-470f-b65e-b4dc4440d293.jsonl:74
  - context-stays-whole 04562de9-a4e8-470f-b65e-b4dc4440d293.jsonl:74
  - undone-stays-undone 04562de9-a4e8-470f-b65e-b4dc4440d293.jsonl:74
  - undone-stays-undone 04562de9-a4e8-470f-b65e-b4dc4440d293.jsonl:74
  - undone-text-retained 04562de9-a4e8-470f-b65e-b4dc4440d293.jsonl:42
  - undone-text-retained 04562de9-a4e8-470f-b65e-b4dc4440d293.jsonl:42
restore:
  04562de9-a4e8-470f-b65e-b4dc4440d293:
    verdict: not-durable
    prompts:
      - "U4: message 4"
      - "U5: message 5"
