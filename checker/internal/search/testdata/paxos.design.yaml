version: 1
description: Gray and Lamport's Paxos Commit, with three acceptors and two ballots.
params: {managers: 2}
names: [working, prepared, committed, aborted, none, ask, promise, propose, accept, outcome]
records:
  Message: {kind: string, about: int, ballot: int, voted: int, value: string, from: int}
  Acceptor: {promised: int, voted: int, value: string}
state:
  manager: Managers.map(r, working)
  acceptor: "Managers.map(r, Acceptors.map(a, Acceptor{voted: -1, value: none}))"
  sent: {type: set(Message), init: []}
define:
  Managers: lists.range(managers)
  Acceptors: lists.range(3)
  Majorities: [[0, 1], [0, 2], [1, 2]]
  of(kind, r): sent.filter(m, m.kind == kind && m.about == r)
  chosen(r, v): "[0, 1].exists(b, Majorities.exists(q, q.all(a, Message{kind: accept, about: r, ballot: b, value: v, from: a} in sent)))"
actions:
  - name: choose
    each: {r: Managers, v: [prepared, aborted]}
    when: manager[r] == working
    do: ["manager[r] = v", "sent = sent + [Message{kind: propose, about: r, value: v}]"]
  - name: learn
    each: {r: Managers, m: "of(outcome, 0)"}
    do: ["manager[r] = m.value"]
  - name: take_over
    each: {r: Managers}
    do: ["sent = sent + [Message{kind: ask, about: r, ballot: 1}]"]
  - name: send_proposal
    each: {r: Managers, q: Majorities, replies: ["of(promise, r).filter(m, m.from in q)"]}
    when: ["size(replies) == size(q)", "!of(propose, r).exists(m, m.ballot == 1)"]
    do:
      - "sent = sent + [Message{kind: propose, about: r, ballot: 1, value: cel.bind(votes, replies.filter(m, m.voted == 0), votes == [] ? aborted : votes[0].value)}]"
  - name: decide
    each: {v: [committed, aborted]}
    when: "v == committed ? Managers.all(r, chosen(r, prepared)) : Managers.exists(r, chosen(r, aborted))"
    do: ["sent = sent + [Message{kind: outcome, value: v}]"]
  - name: send_promise
    each: {r: Managers, a: Acceptors, m: "of(ask, r)"}
    when: acceptor[r][a].promised < m.ballot
    do:
      - "sent = sent + [Message{kind: promise, about: r, ballot: m.ballot, voted: acceptor[r][a].voted, value: acceptor[r][a].value, from: a}]"
      - acceptor[r][a].promised = m.ballot
  - name: send_accept
    each: {r: Managers, a: Acceptors, m: "of(propose, r)"}
    when: acceptor[r][a].promised <= m.ballot
    do:
      - "acceptor[r][a] = Acceptor{promised: m.ballot, voted: m.ballot, value: m.value}"
      - "sent = sent + [Message{kind: accept, about: r, ballot: m.ballot, value: m.value, from: a}]"
rules:
  - {id: consistent, invariant: "!(aborted in manager && committed in manager)"}
