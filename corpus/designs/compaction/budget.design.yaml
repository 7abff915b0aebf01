version: 1
extends: loop.design.yaml
description: A compaction keeps only as many of the newest prompts as fit beside the summary and the instructions.

define:
  retained: math.least(verbatim, limit - 2)

sometimes:
  leaves-out-a-prompt: verbatim < sent

tests:
  - name: it holds
    expect: []
    states: 9
  - name: and with many more prompts
    set: {prompts: 20}
    expect: []
