// The report: its findings and its threads, each from the gravest down, and each with an address.
const data = JSON.parse(byId("data").textContent);
const SEVERITIES = ["error", "warning", "note", "idle"];
const gravestFirst = (a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity);

const findings = data.findings.map((finding, i) => ({ ...finding, anchor: `finding-${i + 1}` })).sort(gravestFirst);
const findingsByTrack = Map.groupBy(findings, (finding) => finding.track);

const threadsByTrack = data.tracks.slice(0, data.threads).map((packed, track) => {
  const listed = findingsByTrack.get(track) ?? [];
  const unlisted = (packed.found ?? 0) - listed.length;
  const capped = data.capped ? unlisted - (packed.accepted ?? 0) : 0;
  return {
    packed,
    anchor: `thread-${track + 1}`,
    file: packed.strings[packed.rows[0][1]],
    prompts: packed.lanes.filter((lane) => !lane.item).map((lane) => lane.label),
    findings: listed,
    capped,
    suppressed: unlisted - capped,
    severity: (capped > 0 ? packed.worst : listed[0]?.severity) ?? "idle",
  };
});
const threads = threadsByTrack.toSorted(gravestFirst);
