about: Two processes run a turn each at once, and one drops out.
findings:
  - one-writer 2026-12-25T17-32-01-147Z_01a2ae42-76ee-772d-a29f-3aba9c1d3fef.jsonl:10
  - kept-stays-kept 2026-12-25T17-32-01-147Z_01a2ae42-76ee-772d-a29f-3aba9c1d3fef.jsonl:10
  - context-stays-whole 2026-12-25T17-32-01-147Z_01a2ae42-76ee-772d-a29f-3aba9c1d3fef.jsonl:10
restore:
  01a2ae42-76ee-772d-a29f-3aba9c1d3fef:
    verdict: not-durable
    prompts:
      - "U1: message 1"
      - "U2: slow answer [hang]"
