about: A fork leaves out a label row, and loses everything above it.
findings:
  - lineage-intact 2026-12-25T17-35-00-453Z_01a2ae45-3365-7039-a1f7-598361bc0668.jsonl:8
  - kept-stays-kept 2026-12-25T17-35-00-453Z_01a2ae45-3365-7039-a1f7-598361bc0668.jsonl:8
  - context-stays-whole 2026-12-25T17-35-00-453Z_01a2ae45-3365-7039-a1f7-598361bc0668.jsonl:8
  - kept-stays-kept 2026-12-25T17-35-00-453Z_01a2ae45-3365-7039-a1f7-598361bc0668.jsonl:8
restore:
  01a2ae45-3365-7039-a1f7-598361bc0668:
    verdict: not-durable
    prompts:
      - "U3: message 3"
      - "U5: message 5"
