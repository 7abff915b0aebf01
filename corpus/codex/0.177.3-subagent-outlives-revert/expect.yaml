about: After its turn is reverted a subagent runs a command, and its answer enters the parent's history.
findings:
  - no-work-from-undone-turn rollout-2026-12-25T17-33-51-01a2ae44-2120-7a73-8966-c0a36ca67d9a_01a2ae44-2465-7000-9cd0-d1857787684a.jsonl:3
