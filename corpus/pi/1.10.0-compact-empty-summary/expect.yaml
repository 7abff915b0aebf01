about: An empty summary is accepted, and what it replaces is lost.
findings:
  - kept-stays-kept 2026-12-25T17-29-31-069Z_01a2ae40-2cb4-76ee-9555-1291201feed7.jsonl:11
  - context-stays-whole 2026-12-25T17-29-31-069Z_01a2ae40-2cb4-76ee-9555-1291201feed7.jsonl:11
  - kept-stays-kept 2026-12-25T17-29-31-069Z_01a2ae40-2cb4-76ee-9555-1291201feed7.jsonl:11
restore:
  01a2ae40-2cb4-76ee-9555-1291201feed7:
    verdict: not-durable
    prompts:
      - "U3: message 3"
