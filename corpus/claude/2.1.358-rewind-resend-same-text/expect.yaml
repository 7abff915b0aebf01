about: "Healthy: the user rewinds and types the same text again."
findings: []
restore:
  ca128ea4-778f-42b3-9ecd-31d2f23cae53:
    verdict: durable
    prompts:
      - "U1: message 1"
      - "yes"
      - "U2: message 2"
