// The view of findings: how one is listed, searched and headed.
const FINDINGS = {
  noun: findings.some((f) => "steps" in f) ? "counterexample" : "finding",
  items: findings,
  manyThreads: data.threads > 1 || findings.some((f) => f.thread !== findings[0].thread),

  get searches() {
    return this.noun === "finding" ? "rules, messages, reasons, quoted prompts, thread ids and files" : "rules, messages, designs and faults";
  },

  fields: (f) => [
    ["rule", f.rule],
    ["message", f.message],
    ["severity", f.severity],
    ["search", f.setting ?? ""],
    ["reason", f.reason ?? ""],
    ...f.evidence.map((e) => [e.label, e.text ?? ""]),
    ["first prompt", f.opening ?? ""],
    ["thread", f.thread],
    ["file", data.files[f.file]],
  ],

  row(f) {
    return {
      title: el("code", "content", ...filter.marked(f.rule)),
      aside: "steps" in f ? count(f.steps, "step") : f.line > 0 && `line ${f.line}`,
      text: f.message,
      footer: f.setting ?? (this.manyThreads ? [shortId(f.thread), f.opening].filter(Boolean).join(" · ") : ""),
    };
  },

  open(f) {
    const packed = data.tracks[f.track];
    const about = [data.rules[f.rule], place(data.files[f.file], f.line)].filter(Boolean).map((text) => el("p", "", text));
    byId("subject").replaceChildren(
      el("h2", "", el("span", `tag ${f.severity}`, f.severity), " ", ...filter.marked(f.message)),
      el("p", "reason", ...filter.marked(f.reason)),
      el("p", "", ...filter.marked(f.setting)),
      el("p", "", f.ending),
      el("div", "evidence-list", ...f.evidence.map((_, i) => evidenceButton(f, i))),
      el("p", "whereabouts", ...whereabouts(f)),
      el("details", "", el("summary", "", el("code", "", f.rule), " ", placeTag(data.files[f.file], f.line)), ...about),
      ...(f.explained ? [el("details", "", el("summary", "", "How the design explains the events before it"), el("pre", "", f.explained))] : []),
    );
    viewer.open(packed, findingsByTrack.get(f.track), f);
  },
};

function evidenceButton(finding, i) {
  const e = finding.evidence[i];
  const pin = el("span", `pin ${i === finding.evidence.length - 1 ? finding.severity : "evidence"}`, `${i + 1}`);
  const where = el("span", "where muted", evidencePlace(finding, e));
  const button = el("button", "", pin, el("b", "", e.label), where, el("span", "quote", ...filter.marked(e.text)));
  Object.assign(button, { disabled: e.row < 0, title: place(data.files[e.file], e.line) });
  button.addEventListener("click", () => viewer.showEvidence(e.row));
  return button;
}

// Where evidence spans files, each piece names its own, from the folder that they share.
function evidencePlace(finding, { step, file, line }) {
  if (step) return `step ${step}`;
  const paths = [...new Set([finding, ...finding.evidence].map((e) => data.files[e.file]))];
  const parts = data.files[file].split(/(?<=[\\/])/);
  const shared = parts.slice(0, -1).filter((_, i) => paths.every((path) => path.startsWith(parts.slice(0, i + 1).join(""))));
  return [line > 0 && `line ${line}`, paths.length > 1 && parts.slice(shared.length).join("")].filter(Boolean).join(" of ");
}

// whereabouts links a finding to the view that shows what surrounds it.
function whereabouts(f) {
  const thread = threadsByTrack[f.track];
  const opening = filter.marked(f.opening && `, which begins “${f.opening}”`);
  if (thread) return ["In ", link(thread.anchor, f.thread ? `thread ${f.thread}` : "a thread with no name"), ...opening];
  if (f.setting) return ["From the ", link("matrix", "fault matrix")];
  if ("steps" in f) return [];
  if (byId("contexts")) return [`In session ${f.thread}. See its `, link("contexts", "contexts side by side")];
  return [f.thread ? `In thread ${f.thread}` : "In a thread with no name", ...opening, ". The page has no timeline of it. Check its log alone to get one."];
}
