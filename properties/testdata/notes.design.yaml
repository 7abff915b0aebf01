description: A long task saves notes and rolls over, any number of times.
use: [checkpoint-before-switch]
params: {wait_for_disk: false}
state: {window: 1, tried: false, saved: false}
actions:
  - name: save
    when: "!saved"
    do: [tried = true, saved = true]
    emit: [{kind: checkpoint.saved, ok: true}]
  - name: disk_full
    fault: true
    when: "!saved"
    do: [tried = true]
    emit: [{kind: checkpoint.saved, ok: false}]
  - name: switch
    when: "wait_for_disk ? saved : tried"
    do: [window = window + 1, tried = false, saved = false]
    emit: [{kind: context.switched}]
sometimes:
  goes-on: window == 10
  goes-far: window == 100
