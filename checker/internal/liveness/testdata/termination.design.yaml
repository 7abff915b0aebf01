description: Dijkstra's termination detection on a ring (EWD840). Termination is detected if it comes, but it need not come.
params: {N: 3}
names: [white, black]
records:
  Token: {pos: int, color: string}
state:
  active: lists.range(N).map(i, false)
  color: lists.range(N).map(i, white)
  token: {type: Token, init: {pos: 0, color: black}}
define:
  Nodes: lists.range(N)
  bit(n, i): "(n / [1,2,4,8][i]) % 2 == 1"
  terminated: Nodes.all(i, !active[i])
  detected: token.pos == 0 && token.color == white && color[0] == white && !active[0]
init:
  each: {a: lists.range(8), c: lists.range(8), p: Nodes}
  do:
    - active = Nodes.map(i, bit(a, i))
    - "color = Nodes.map(i, bit(c, i) ? black : white)"
    - token.pos = p
actions:
  - name: probe
    when: token.pos == 0 && (token.color == black || color[0] == black)
    do: ["token = Token{pos: N-1, color: white}", "color[0] = white"]
  - name: pass
    each: {i: "Nodes.filter(i, i > 0)"}
    when: token.pos == i && (!active[i] || color[i] == black || token.color == black)
    do:
      - token.pos = i - 1
      - "token.color = color[i] == black ? black : token.color"
      - color[i] = white
  - name: send
    fair: false
    each: {i: Nodes, j: "Nodes.filter(k, k != i)"}
    when: active[i]
    do: ["active[j] = true", "color[i] = j > i ? black : color[i]"]
  - {name: rest, fair: false, each: {i: Nodes}, when: "active[i]", do: ["active[i] = false"]}
done: detected
rules:
  - {id: safe, invariant: detected implies terminated}
  - {id: live, invariant: terminated leads to detected}
  - {id: terminates, invariant: true leads to terminated}
tests: [{expect: [terminates], states: 302}]
