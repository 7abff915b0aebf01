about: The user compacts twice, and the second splits a turn.
findings: []
restore:
  01a2ae3f-8dba-758f-b37e-bed4a7168ab5:
    verdict: durable
    prompts: []
