about: "Healthy: an interactive rewind, a new turn and a resume."
findings: []
restore:
  c378de65-0aeb-4814-a588-12cb6e136841:
    verdict: durable
    prompts:
      - "U1: message 1"
      - "U4: message 4"
      - "U5: message 5"
