about: "Healthy: a stored rewind survives an exit with no new turn."
findings: []
restore:
  04a028d6-da3e-44d6-979a-f78efa2e35e1:
    verdict: durable
    prompts:
      - "U1: message 1"
      - "U2: message 2"
      - "U4: message 4"
