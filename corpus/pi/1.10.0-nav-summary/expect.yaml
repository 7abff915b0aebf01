about: A move that keeps a summary of the branch that it leaves.
findings: []
restore:
  01a2ae3d-8038-75dd-83d9-9bc51ba05371:
    verdict: durable
    prompts:
      - "U1: message 1"
      - "U4: message 4"
