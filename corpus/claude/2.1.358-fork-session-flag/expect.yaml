about: "Healthy: --fork-session keeps the uuids, so an old cursor works in the fork."
findings: []
restore:
  7f2dafb7-8b0d-47cc-9caa-754e15b42e13:
    verdict: durable
    prompts:
      - "U1: message 1"
      - "U2: message 2"
      - "U5: message 5"
  dcbfc06c-f12b-4c38-aa49-5bf1d0a8feca:
    verdict: durable
    prompts:
      - "U1: message 1"
      - "U6: message 6"
  e34200e5-6ebb-4aca-9a78-75d43efbcdd9:
    verdict: durable
    prompts:
      - "U1: message 1"
      - "U2: message 2"
      - "U3: message 3"
      - "U7: message 7"
