about: "Healthy: three turns and one tool call."
findings: []
restore:
  5d814466-1615-4753-96c5-aab3f02bc4ab:
    verdict: durable
    prompts:
      - "U1: message 1"
      - "U2: open a.txt [read]"
      - "U3: message 3"
