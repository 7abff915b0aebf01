about: After a rewind to the summary row, the next resume puts the preserved prompt back.
findings:
  - undone-stays-undone 94ce6125-dd0f-42bd-8201-668e10de0c24.jsonl:97
  - undone-stays-undone 94ce6125-dd0f-42bd-8201-668e10de0c24.jsonl:97
restore:
  94ce6125-dd0f-42bd-8201-668e10de0c24:
    verdict: not-durable
    prompts:
      - "U4: message 4"
      - "U6: message 6"
      - "U7: message 7"
