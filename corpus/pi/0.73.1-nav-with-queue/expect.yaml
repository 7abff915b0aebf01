about: Input that was queued in an undone turn runs later.
findings:
  - no-work-from-undone-turn 2026-12-25T17-32-02-406Z_01a2ae42-7bdd-7472-99fe-5a4bb87dbfbd.jsonl:10
restore:
  01a2ae42-7bdd-7472-99fe-5a4bb87dbfbd:
    verdict: durable
    prompts:
      - "U1: message 1"
      - "U4: message 4"
      - "U3: sent while busy"
