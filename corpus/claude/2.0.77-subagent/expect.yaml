about: "Healthy: subagent files lie beside the session."
findings: []
restore:
  79de4477-3e73-444e-a3e7-c4b5a9cdd051:
    verdict: durable
    prompts:
      - "U1: delegate this [agent]"
      - "U2: message 2"
      - "U3: message 3"
