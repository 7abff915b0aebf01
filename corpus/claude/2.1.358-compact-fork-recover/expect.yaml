about: A fork recovers a cursor that a compaction hid, but renames every row, so an older cursor resolves in neither session.
findings:
  - cursor-resolves stream.jsonl:25
  - cursor-resolves stream.jsonl:24
restore:
  2c336938-300c-4242-9550-62f3bec8efb4:
    verdict: durable
    prompts:
      - "U4: message 4"
  8ee3ed07-74cc-47db-8134-a0c92152604a:
    verdict: durable
    prompts:
      - "U1: message 1"
      - "U8: message 8"
  db45598e-410f-4ad9-a76b-319a560e742f:
    verdict: durable
    prompts:
      - "U1: message 1"
      - "U2: message 2"
      - "U5: message 5"
