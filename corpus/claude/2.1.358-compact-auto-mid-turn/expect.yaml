about: "Healthy: an automatic compaction between the tool results and the reply."
findings: []
restore:
  1e37055e-7ed6-4bed-900e-7f4ad64cbde1:
    verdict: durable
    prompts:
      - "U4: message 4"
      - "U5: message 5"
