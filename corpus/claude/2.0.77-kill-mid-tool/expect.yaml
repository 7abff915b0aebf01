about: "Healthy: the repair after a crash branches the rows, which is no rewind."
findings: []
restore:
  2472c8dc-52ee-455d-a0ca-413baee1e5d2:
    verdict: durable
    prompts:
      - "U1: message 1"
      - "U2: slow tool [sleep]"
      - "U3: message 3"
      - "U4: message 4"
