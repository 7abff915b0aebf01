about: A saved note is never read. In the control, it is.
findings:
  - reenter-before-resume broken.jsonl:4
