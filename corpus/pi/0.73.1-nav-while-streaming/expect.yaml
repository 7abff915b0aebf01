about: A move during an answer puts the undone prompt's answer on the new branch.
findings:
  - undone-text-retained 2026-12-25T17-31-52-830Z_01a2ae42-5676-74bf-acc1-1a490f784a09.jsonl:9
restore:
  01a2ae42-5676-74bf-acc1-1a490f784a09:
    verdict: at-risk
    prompts:
      - "U1: message 1"
      - "U4: message 4"
