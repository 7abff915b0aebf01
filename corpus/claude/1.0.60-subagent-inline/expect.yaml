about: "Healthy: the rows of a subagent are inside the session file."
findings: []
restore:
  6cfcbbe2-48eb-4e77-89f4-7758f97c8225:
    verdict: durable
    prompts:
      - "U1: delegate this [agent]"
      - "U2: message 2"
  a5cef406-a8be-47e5-8c2e-12c99a52dc66:
    verdict: durable
    prompts:
      - "U1: delegate this [agent]"
