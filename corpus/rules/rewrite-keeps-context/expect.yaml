about: A trim drops a reply. The healthy one shortens a result.
findings:
  - rewrite-keeps-context broken.jsonl:2
