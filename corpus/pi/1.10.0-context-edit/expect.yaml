about: An extension leaves one prompt out and rewords another.
findings: []
restore:
  01a2ae42-f5c6-7755-8b47-4c44f483e97d:
    verdict: durable
    prompts:
      - "U1: message 1"
      - "U3: reworded"
      - "U4: message 4"
