about: "Healthy: the model saves a note, switches to a new context, reads the note and then acts."
findings: []
restore:
  01a2acbb-53d7-7110-9366-72f49b62ba36:
    verdict: durable
    prompts:
      - "probe: same process"
      - "probe: after restart"
