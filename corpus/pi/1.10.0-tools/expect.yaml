about: Single and parallel calls.
findings: []
restore:
  01a2ae3a-dfb0-7070-9f16-b96becb3aafc:
    verdict: durable
    prompts:
      - "U1: message 1"
      - "U2: open one [read]"
      - "U3: open two [parallel]"
