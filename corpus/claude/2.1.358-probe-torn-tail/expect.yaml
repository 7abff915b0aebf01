about: "Healthy: a line was cut short on purpose, and the session goes on after it."
findings: []
restore:
  cf35fae3-6143-4ea1-9298-b8760fb9d41c:
    verdict: durable
    prompts:
      - "U1: message 1"
      - "U2: message 2"
      - "U3: message 3"
      - "U9: message 9"
