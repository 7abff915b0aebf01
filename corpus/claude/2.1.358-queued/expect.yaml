about: "Healthy: two prompts arrive during a tool call and are stored as attachments."
findings: []
restore:
  abd85370-aa6c-4ce4-a54d-95a9691a65d7:
    verdict: durable
    prompts:
      - "U1: slow tool [sleep]"
      - "U2: sent while busy"
      - "U3: also sent while busy"
      - "U4: message 4"
      - "U5: message 5"
