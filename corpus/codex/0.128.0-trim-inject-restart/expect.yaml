about: "Healthy: one process undoes every turn, injects a memory and restarts."
findings: []
restore:
  01a2acb5-9d7b-7140-bf20-a2dcaba93f15:
    verdict: durable
    prompts:
      - "probe: after restart"
