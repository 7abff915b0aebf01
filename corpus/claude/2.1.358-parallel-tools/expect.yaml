about: "Healthy: the result of a parallel call lies beside the chain, and is restored."
findings: []
restore:
  5ab3c4bf-fdae-4c8f-b5d0-ce9185778f1f:
    verdict: durable
    prompts:
      - "U1: open both files [parallel]"
      - "U2: message 2"
      - "U3: message 3"
