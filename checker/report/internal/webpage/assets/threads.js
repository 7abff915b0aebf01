// The view of threads. People know a thread by what they typed in it, so its first prompt is its title.
const THREADS = {
  noun: "thread",
  items: threads,
  searches: "the first 200 characters of each prompt, thread ids, dates, files and findings",

  fields: (t) =>
    (t.fields ??= [
      ...t.prompts.map((text, i) => [`prompt ${i + 1}`, text]),
      ["thread", t.packed.name],
      ["file", t.file],
      ["started", t.packed.started ?? ""],
      ...t.findings.flatMap((f) => [["rule", f.rule], ["severity", f.severity], ["finding", f.message], ["reason", f.reason ?? ""]]),
    ]),

  row: (t) => ({
    title: el("b", "content", ...filter.marked(t.prompts[0] ?? (t.packed.name || t.file))),
    aside: shortId(t.packed.name),
    text: [threadTotals(t), t.packed.started].filter(Boolean).join("\n"),
    footer: t.prompts.length > 1 ? `last: ${t.prompts.at(-1)}` : "",
  }),

  open(t) {
    const mostLinks = 200;
    // The finding that the reader came from is linked even in a long list.
    const linked = t.findings.filter((f, i) => i < mostLinks || f === FINDINGS.picked);
    const links = linked.map((f) => el("li", "content", severityDot(f.severity), " ", link(f.anchor, el("code", "", f.rule), f.line > 0 && ` at line ${f.line}`), " ", ...filter.marked(f.message)));
    const more = t.findings.length - linked.length;
    byId("subject").replaceChildren(
      el("h2", "", t.packed.name ? `Thread ${t.packed.name}` : "A thread with no name"),
      el("p", "reason", ...filter.marked(t.prompts[0] && `It begins “${t.prompts[0]}”`)),
      el("p", "muted", `${threadTotals(t)}, ${count(t.packed.rows.length, "event")}, ${t.packed.started ? `started ${t.packed.started}, ` : ""}from `, placeTag(t.file)),
      el("ul", "finding-links", ...links, more > 0 && el("li", "muted", `and ${number(more)} more`)),
    );
    viewer.open(t.packed, t.findings);
  },
};

function threadTotals({ findings, capped, suppressed, prompts }) {
  const found = findings.length + capped;
  return [
    (found > 0 || suppressed === 0) && count(found, "finding") + (capped > 0 ? ` (${number(capped)} past --max-findings)` : ""),
    suppressed > 0 && `${count(suppressed, "finding")} in the baseline`,
    count(prompts.length, "prompt"),
  ].filter(Boolean).join(", ");
}
