about: A restore fails, and the turn ends as if all were well.
findings:
  - fault-is-surfaced broken.jsonl:3
