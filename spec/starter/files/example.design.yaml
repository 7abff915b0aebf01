# yaml-language-server: $schema=.reentry/design.schema.json
# An undo, a crash and a restart. To see it break: reentry verify --set store_first=false example.design.yaml
version: 1
design: undo
use: [undone-stays-undone]

params:
  store_first: true

state:
  asked: false
  undone: false # in the running process
  stored: false # on disk
  running: true

actions:
  - name: ask
    when: running && !asked
    do: [asked = true]
    emit: [{kind: prompt.recorded, id: '"p1"', text: '"deploy to production"'}]
  - name: store_undo
    when: running && asked && !stored
    do: [stored = true]
  - name: undo
    when: running && asked && !undone && (stored || !store_first)
    do: [undone = true]
    emit:
      - {kind: prompt.undone, id: '"p1"'}
      - {kind: history.left, id: '"p1"', reason: '"undo"'}
  - name: crash
    fault: true
    when: running
    do: [running = false]
  - name: restart
    when: "!running"
    do: [running = true]
    emit:
      - {kind: history.restored}
      - {kind: history.entered, id: '"p1"', when: undone && !stored}

sometimes:
  undo_lasts: undone && stored

tests:
  - name: stored first, the undo lasts
    expect: []
  - name: otherwise a crash brings the prompt back
    set: {store_first: false}
    expect: [undone-stays-undone]
