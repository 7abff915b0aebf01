about: A move to a call leaves its result behind.
findings:
  - tool-pairs-intact 2026-12-25T17-27-17-331Z_01a2ae3e-224c-74ce-b55a-3f20cdddad1c.jsonl:11
restore:
  01a2ae3e-224c-74ce-b55a-3f20cdddad1c:
    verdict: durable
    prompts:
      - "U1: message 1"
      - "U2: open one [read]"
      - "U3: message 3"
