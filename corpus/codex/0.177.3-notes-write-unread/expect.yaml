about: The model saves a note, switches to a new context and finishes its turn without reading it.
findings:
  - reenter-before-resume rollout-2026-12-25T10-24-50-01a2acbb-5f19-7723-b8b6-d5797bf5b161.jsonl:38
restore:
  01a2acbb-5f19-7723-b8b6-d5797bf5b161:
    verdict: durable
    prompts:
      - "probe: same process"
      - "probe: after restart"
