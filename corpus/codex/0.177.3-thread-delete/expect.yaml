about: A deleted thread has no rollout.
findings:
  - accepted-input-survives rpc.jsonl:50
