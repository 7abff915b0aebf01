about: "Healthy: one fork copies an abandoned branch without reviving it, and another is aimed at that branch."
findings: []
restore:
  6b992a9a-e491-4246-b2f4-e0233fcf823d:
    verdict: durable
    prompts:
      - "U1: message 1"
      - "U2: message 2"
      - "U3: message 3"
      - "U6: message 6"
  6ca17f19-fd55-4f6a-9815-3ef75e529988:
    verdict: durable
    prompts:
      - "U1: message 1"
      - "U4: message 4"
      - "U5: message 5"
  94bf2a3e-f13d-4b10-a139-60fb0371ce60:
    verdict: durable
    prompts:
      - "U1: message 1"
      - "U4: message 4"
