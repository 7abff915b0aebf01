about: A crash leaves a call without its result.
findings: []
restore:
  01a2ae3b-ecad-7061-b58a-385ac45bfed3:
    verdict: durable
    prompts:
      - "U1: message 1"
      - "U2: slow tool [sleep]"
