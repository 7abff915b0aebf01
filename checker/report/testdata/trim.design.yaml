# An undo that is stored some time after it is made. A crash in between brings the prompt back.
version: 1
design: trim
use: [undone-stays-undone]
state: {asked: false, undone: false, stored: false, restarted: false}
actions:
  - name: ask
    when: "!asked"
    do: [asked = true]
    emit: [{kind: prompt.recorded, id: '"p1"', text: '"rotate the hunter2 key"'}]
  - name: undo
    when: asked && !undone
    do: [undone = true]
    emit: [{kind: prompt.undone, id: '"p1"'}, {kind: history.left, id: '"p1"', reason: '"undo"'}]
  - name: store
    when: undone && !stored
    do: [stored = true]
  - name: crash
    fault: true
    when: undone && !restarted
    do: [restarted = true]
    emit: [{kind: history.restored}, {kind: history.entered, id: '"p1"', when: "!stored"}]
done: stored
