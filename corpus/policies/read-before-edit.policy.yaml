version: 1

params:
  # The tools of Claude Code and pi. Codex reads through a shell, where no argument names the file.
  readers: [Read, Write, read, write]
  editors: [Edit, MultiEdit, edit]

facts:
  call: event.kind == "tool.call"
  path: 'has(event.args.file_path) ? string(event.args.file_path) : has(event.args.path) ? string(event.args.path) : ""'
  reading:
    key: event.id
    from: call && event.name in readers
    value: path
  known:
    key: reading
    from: event.kind == "tool.result" && event.ok && reading != ""

rules:
  - id: read-before-edit
    description: A file is read or written, with success, before it is edited.
    remedy: Read the file first.
    invariant: call && event.name in editors implies known[path]
    message: ${path} is edited without having been read

tests:
  - name: read, then edited
    trace:
      - {kind: tool.call, id: c1, name: Read, args: {file_path: a.go}}
      - {kind: tool.result, id: c1, ok: true}
      - {kind: tool.call, id: c2, name: Edit, text: '{"file_path": "a.go"}'}
    expect: []
  - name: another file was read
    trace:
      - {kind: tool.call, id: c1, name: read, args: {path: a.go}}
      - {kind: tool.result, id: c1, ok: true}
      - {kind: tool.call, id: c2, name: edit, args: {path: b.go}}
    expect: [read-before-edit]
  - name: the read failed
    trace:
      - {kind: tool.call, id: c1, name: Read, args: {file_path: a.go}}
      - {kind: tool.result, id: c1, ok: false}
      - {kind: tool.call, id: c2, name: Edit, args: {file_path: a.go}}
    expect: [read-before-edit]
