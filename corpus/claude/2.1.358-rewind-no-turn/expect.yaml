about: "A limit: a rewind with no new prompt is forgotten at exit, and leaves nothing in the transcript to find."
findings: []
restore:
  ebb9317b-213e-4890-bc45-2db5d7919cfb:
    verdict: durable
    prompts:
      - "U1: message 1"
      - "U2: message 2"
      - "U3: message 3"
      - "U4: message 4"
