about: A full SDK fork revives the turn that a stored rewind had removed.
findings:
  - undone-stays-undone 882e1978-3862-40dd-a653-3ddc66c0ae7b.jsonl:16
restore:
  882e1978-3862-40dd-a653-3ddc66c0ae7b:
    verdict: not-durable
    prompts:
      - "U1: message 1"
      - "U2: message 2"
      - "U3: message 3"
      - "U4: message 4"
  c0be6e3e-c398-4a23-a782-ca94704e345e:
    verdict: durable
    prompts:
      - "U1: message 1"
      - "U2: message 2"
      - "U5: message 5"
