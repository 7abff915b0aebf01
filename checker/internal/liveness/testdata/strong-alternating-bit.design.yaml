description: With strong fairness of both receipts, the alternating bit protocol delivers.
extends: alternating-bit.design.yaml
actions: [{name: receive, fair: strong}, {name: confirm, fair: strong}]
tests: [{expect: []}]
