about: Input sent as content blocks, as the SDK sends all of it, waits in the queue when the process is killed.
findings:
  - accepted-input-survives 2116b3c1-f5f2-4f30-ab34-63b14be73dfd.jsonl:28
