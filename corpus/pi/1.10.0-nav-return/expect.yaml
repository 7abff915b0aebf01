about: A move to another branch, and back.
findings: []
restore:
  01a2ae3d-5a2a-72a1-b8b4-afe64feaa48a:
    verdict: durable
    prompts:
      - "U1: message 1"
      - "U2: message 2"
      - "U4: message 4"
