about: The goal of an undone turn starts a turn later.
findings:
  - no-work-from-undone-turn broken.jsonl:6
