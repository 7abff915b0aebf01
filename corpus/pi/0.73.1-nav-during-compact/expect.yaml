about: A move during a compaction brings an undone prompt back inside the summary.
findings:
  - undone-stays-undone 2026-12-25T17-32-12-648Z_01a2ae42-a3e1-7455-a8b1-2b48c66875c1.jsonl:12
  - undone-text-retained 2026-12-25T17-32-12-648Z_01a2ae42-a3e1-7455-a8b1-2b48c66875c1.jsonl:12
restore:
  01a2ae42-a3e1-7455-a8b1-2b48c66875c1:
    verdict: not-durable
    prompts:
      - "U5: message 5"
