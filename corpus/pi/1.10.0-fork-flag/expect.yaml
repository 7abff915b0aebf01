about: A copy of every row, with an abandoned branch.
findings: []
restore:
  01a2ae41-c077-76cf-a0cd-bd9d227eaed6:
    verdict: durable
    prompts:
      - "U1: message 1"
      - "U3: message 3"
      - "U4: message 4"
