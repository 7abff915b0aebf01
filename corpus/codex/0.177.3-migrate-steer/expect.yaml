about: Migrating a legacy file brings back an undone prompt whose turn was steered.
findings:
  - undone-stays-undone rpc.jsonl:77
restore:
  01a2acbd-fd7f-7dc0-b971-ebd8d684625e:
    verdict: not-durable
    prompts:
      - "alpha: read the README"
      - "charlie: deploy to production"
      - "probe: same process"
      - "probe: after restart"
