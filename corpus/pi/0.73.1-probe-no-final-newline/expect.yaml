about: A row is glued to an unended line, and the next restart loses all before it.
findings:
  - lineage-intact 2026-12-25T17-36-14-931Z_01a2ae46-564d-718f-9950-e10fee8e55bc.jsonl:10
  - kept-stays-kept 2026-12-25T17-36-14-931Z_01a2ae46-564d-718f-9950-e10fee8e55bc.jsonl:10
  - context-stays-whole 2026-12-25T17-36-14-931Z_01a2ae46-564d-718f-9950-e10fee8e55bc.jsonl:10
  - kept-stays-kept 2026-12-25T17-36-14-931Z_01a2ae46-564d-718f-9950-e10fee8e55bc.jsonl:10
  - kept-stays-kept 2026-12-25T17-36-14-931Z_01a2ae46-564d-718f-9950-e10fee8e55bc.jsonl:10
  - kept-stays-kept 2026-12-25T17-36-14-931Z_01a2ae46-564d-718f-9950-e10fee8e55bc.jsonl:10
restore:
  01a2ae46-564d-718f-9950-e10fee8e55bc:
    verdict: not-durable
    prompts: []
