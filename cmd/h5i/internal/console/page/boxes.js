// @ts-check
/** @import {Box, BoxEvent, Change, Child, Context, Excerpt, Patch} from "./types.js" */
import { make, set } from "./dom.js";
import { badge, counted, empty, facts, heading, laneBadge, leftOut, link, notice, patchLines, row, status, table, tabs, tierBadge, utc, when } from "./parts.js";
import { sessionTable } from "./sessions.js";

/** @param {Box} box */
const stateBadge = (box) => (box.running ? status(box.processes ? `running, ${counted(box.processes, "process", "processes")}` : "running, idle", "good") : status("stopped"));

/** @param {Box} box */
const proposalBadge = (box) => (box.applied ? badge("applied", "good") : box.proposed && badge("proposed", "accent"));

/** @param {Box[]} boxes */
export function boxTable(boxes) {
  if (!boxes.length) return empty("boxes", "No boxes", "A box is a disposable worktree in which an agent or a command runs confined.", "h5i box create fix");
  return make("div.card", table(["Box", "State", "Tier", "Lane", "Profile", "Created"], boxes.map((box) => row(
    link(["boxes", box.name], box.name), make("span.row.tight", stateBadge(box), proposalBadge(box)),
    tierBadge(box.tier), laneBadge(box.lane), box.profile, make("td.muted", when(box.created))))));
}

/** @param {Box} box @param {Patch & {changes: Change[], files: number, notes: string[]}} diff @returns {Child[]} */
function diffTab(box, diff) {
  const rows = diff.changes;
  const more = diff.files - rows.length;
  return [
    make("p.muted", `${counted(diff.files, "file")} changed since the commit that the box began with.`),
    more > 0 && notice("warn", `The list leaves out the last ${counted(more, "file")}. For all: h5i box diff ${box.name} --stat`),
    ...diff.notes.map((note) => notice("warn", note)),
    !rows.length && empty("boxes", "No changes yet", "All that the box changes shows here, committed or not.", `h5i box shell ${box.name}`),
    rows.length > 0 && make("div.card", table(["File", "Change", "Added", "Removed"], rows.map((change) => row(
      make("td.wide.mono", change.from ? `${change.from} → ${change.path}` : change.path), badge(change.binary ? `${change.status}, binary` : change.status),
      make("td.count.good", `+${change.added}`), make("td.count.bad", `−${change.removed}`))))),
    rows.length > 0 && make("div.card", ...patchLines(diff, `h5i box diff ${box.name}`)),
  ];
}

/** @param {BoxEvent} event */
function eventRow(event) {
  const refused = event.decision === "deny" || (event.kind === "note" && /^(forum|share \w+): refused/.test(event.detail ?? ""));
  const words = event.args?.map((word) => (/^[^\s"]+$/.test(word) ? word : JSON.stringify(word))).join(" ") || event.target;
  const detail = [event.detail, event.session && `by ${event.session}`].filter(Boolean).join("; ");
  const line = row(
    make("td.muted.mono", utc(event.time)), refused ? badge(`${event.kind} refused`.replace("note ", ""), "bad") : badge(event.kind),
    make("td.wide", words && make("div.mono", words), make(words ? "small" : "span", detail)));
  line.classList.toggle("refused", refused);
  return line;
}

/** @param {Box} box @param {Excerpt<BoxEvent> & {receipts: number, unsealed: number, problems: string[]}} audit */
const auditTab = (box, audit) => [
  audit.problems.length ? notice("bad", audit.problems.join("\n")) : notice("accent",
    `Every chain is unbroken, in ${counted(audit.receipts, "receipt")}. A box's receipts are not signed.` +
    (audit.unsealed ? ` Unsealed, and so may have been shortened: ${counted(audit.unsealed, "receipt")}.` : "")),
  make("div.card", table(["Time", "Event", "Detail"], audit.rows.toReversed().map(eventRow))),
  leftOut(audit.earlier, `h5i box audit ${box.name}`),
];

/** @param {Context} context @param {Box} box @returns {Child[]} */
function boxTab({ fleet, tab, load }, box) {
  const sessions = fleet.sessions.filter((session) => session.box_id === box.id);
  switch (tab) {
    case "audit":
      return load(`boxes/${box.name}/audit`, auditTab.bind(null, box));
    case "policy":
      return [make("div.card", facts(box.facts))];
    case "sessions":
      return [sessions.length ? sessionTable(fleet, sessions) : empty("sessions", "No browser has run in this box", "There, localhost is the box's own.", `h5i browser open localhost:3000 --in ${box.name}`)];
    default:
      if (!box.has_repository) return [empty("boxes", "This box has no repository", "It began empty, so there is nothing to compare its files with.")];
      return [
        make("div.row", set(make("button", "Refresh"), { "data-reload": true })),
        ...load(`boxes/${box.name}/diff`, diffTab.bind(null, box), true), // once, since it walks the whole worktree
      ];
  }
}

/** @param {Context} context @returns {Child[]} */
export function boxesView(context) {
  const { fleet, id } = context;
  if (!id) return [heading(["Boxes"], "Confined worktrees, each under a policy that never changes."), boxTable(fleet.boxes)];
  const box = fleet.boxes.find((box) => box.name === id);
  if (!box) return [empty("boxes", "There is no such box", "It may have been removed. Its receipts are kept.")];
  return [
    heading([box.name, stateBadge(box), tierBadge(box.tier), laneBadge(box.lane)], `Profile ${box.profile}, created `, when(box.created)),
    tabs(["boxes", id], context.tab || "diff", { diff: "Diff", audit: "Audit", sessions: "Sessions", policy: "Policy" }),
    ...boxTab(context, box),
  ];
}
