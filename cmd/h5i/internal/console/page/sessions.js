// @ts-check
/** @import {Child, Context, Excerpt, Fleet, PageRequest, Session} from "./types.js" */
import { approvalCards } from "./approvals.js";
import { make, set } from "./dom.js";
import { finder, sessionQuery } from "./finder.js";
import { badge, clipped, counted, empty, facts, heading, laneBadge, leftOut, link, notice, row, status, table, tabs, tierBadge, utc, when } from "./parts.js";

export const noSessions = () => empty("sessions", "No session is live", "A session appears here as it opens, with each request that it makes or is refused.", "h5i browser open https://example.com");

/** @param {Session} session */
const sessionLink = (session) => link(["sessions", session.session], session.name || session.session);

/** @param {Session} session */
function stateBadge(session) {
  if (session.state !== "live") return status(session.state, session.state === "died" ? "bad" : "");
  if (session.waiting) return status("awaiting approval", "warn");
  return session.control === "human" ? status(session.private ? "a person is logging in" : "a person has control", "warn") : status("live", "good");
}

/** @param {Session} session */
function receiptBadge({ standing, state }) {
  if (standing === "invalid") return badge("invalid receipt", "bad");
  return standing !== "signed" && (state !== "live" || standing !== "unsealed") && badge(standing, "warn");
}

/** @param {Fleet} fleet @param {Session} session */
function confinement(fleet, session) {
  const box = fleet.boxes.find((box) => box.id === session.box_id);
  return make("span.row.tight", box ? tierBadge(box.tier) : badge(session.box ? "box removed" : "no box"), session.sandbox === "none" && badge("no sandbox", "bad"),
    session.lock && badge(session.lock.offline ? "locked offline" : "locked to its origin", "accent"));
}

/** @param {PageRequest[]} requests oldest first @param {boolean} brief whether each is cut to a line */
function requestList(requests, brief) {
  return make("ol.requests", ...requests.toReversed().map((request) => {
    const refused = request.decision === "deny";
    const tone = refused ? "bad" : request.error || request.status >= 400 ? "warn" : request.status ? "good" : "";
    const why = [request.reason, request.error, request.cached && "cached"].filter(Boolean).join("; ");
    return set(make(`li.${refused ? "refused" : ""}`,
      make(`b.${tone}`, refused ? "Refused" : request.status || (request.error ? "Failed" : "…")),
      clipped(request.method, "span.muted"),
      brief ? clipped(request.url) : make("span", request.url),
      make("span.who.muted", ...(request.secrets ?? []).map((name) => badge(`secret ${name}`, "warn")), request.actor,
        set(make("time", utc(request.time).slice(11, brief ? 19 : undefined)), { datetime: request.time, title: utc(request.time) })),
      why && (brief ? refused && clipped(why, "small") : make("small", why))), { "data-key": String(request.seq) });
  }));
}

/** A live session, with its latest requests. @param {Fleet} fleet @param {Session} session */
export function sessionCard(fleet, session) {
  const { latest, refused } = session.traffic ?? { latest: { rows: [], earlier: 0 }, refused: 0 };
  return set(make("article.card.session",
    make("header",
      make("div.row", make("h2", sessionLink(session)), stateBadge(session), receiptBadge(session),
        make("span.row.push", confinement(fleet, session), laneBadge(session.lane))),
      clipped(session.title || session.url, "span.muted")),
    requestList(latest.rows, true),
    make("footer.row",
      link(["sessions", session.session, "requests"], counted(latest.earlier + latest.rows.length, "request")),
      refused > 0 && link(["sessions", session.session, "refused"], badge(`${refused} refused`, "bad")),
      make("span.push", link(["sessions", session.session, "view"], "Live view")))), { "data-key": session.session });
}

/** @param {Fleet} fleet @param {Session[]} sessions */
export function sessionTable(fleet, sessions) {
  const liveFirst = sessions.toSorted((a, b) => Number(b.state === "live") - Number(a.state === "live"));
  return make("div.card", table(["Session", "Page", "State", "Refused", "Sent data", "Box", "Tier", "Lane", "Started"], liveFirst.map((session) => row(
    make("td", sessionLink(session), session.name && make("div.mono.muted", session.session)),
    make("td.wide", clipped(session.title), clipped(session.url, "small")),
    make("td", stateBadge(session), make("div", receiptBadge(session))),
    session.refused ? link(["sessions", session.session, "refused"], badge(session.refused.toLocaleString("en"), "bad")) : make("td.muted", 0),
    make("td.muted", session.sent_data.toLocaleString("en")),
    fleet.boxes.some((box) => box.id === session.box_id) ? link(["boxes", session.box], session.box) : make("td.muted", session.box || "–"),
    confinement(fleet, session), laneBadge(session.lane), make("td.muted", when(session.started))))));
}

/** @param {Context} context @param {Session} session @returns {Child[]} */
function sessionTab({ tab, load }, session) {
  const id = session.session;
  const ended = session.state !== "live";
  if (tab === "view") {
    if (ended) return [empty("sessions", "There is nothing to watch", "The session has ended. Its requests and audit are kept.")];
    return [set(make("iframe.card"), { src: `view/${id}/`, title: "Live view", "data-key": id })];
  }
  if (tab === "policy") {
    const flags = session.flags?.join(" ") || "none";
    return [make("div.card", facts([["session", id], ["flags", flags], ["sandbox", session.sandbox], ["lane", session.lane], ["receipt", session.receipt]]))];
  }
  if (tab === "audit") {
    return load(`sessions/${id}/audit`, (/** @type {Excerpt<string> & {verdict: string, sound: boolean}} */ audit) => [
      notice(audit.sound ? (receiptBadge(session) ? "warn" : "good") : "bad", audit.verdict),
      make("p.muted", "Times are UTC."),
      leftOut(audit.earlier, `h5i browser audit --session ${id}`),
      make("ol.card.lines", ...audit.rows.map((line) => make(`li.${/REFUSED|NOT REPORTED|^UNPROVEN|UNCONFINED/.test(line) ? "refused" : ""}`, line))),
    ]);
  }
  return load(`sessions/${id}/${tab === "refused" ? tab : "requests"}`, (/** @type {Excerpt<PageRequest>} */ { rows, earlier }) => [
    rows.length ? make("div.card", requestList(rows, false)) : empty("approvals", tab === "refused" ? "Nothing was refused" : "No requests", "Each request is recorded before it is sent."),
    leftOut(earlier, `h5i browser requests --session ${id}`),
  ]);
}

/** @param {Context} context @returns {Child[]} */
function sessionList({ fleet, load }) {
  if (!fleet.sessions.length) return [noSessions()];
  const query = sessionQuery();
  if (!query) return [finder(), sessionTable(fleet, fleet.sessions)];
  return [finder(), ...load(`sessions?${query}`, (/** @type {string[]} */ ids) => {
    const wanted = new Set(ids);
    const found = fleet.sessions.filter((session) => wanted.has(session.session));
    return [
      make("p.muted.found", `Found ${found.length} of ${counted(fleet.sessions.length, "session")}.`),
      found.length > 0 && sessionTable(fleet, found),
    ];
  })];
}

/** @param {Context} context @returns {Child[]} */
export function sessionsView(context) {
  const { fleet, id } = context;
  if (!id) return [heading(["Sessions"], "Every browser session on this machine, live or ended."), ...sessionList(context)];
  const session = fleet.sessions.find((session) => session.session === id);
  if (!session) return [empty("sessions", "There is no such session", "It may have been deleted by h5i browser gc.")];
  const tab = context.tab || "requests";
  return [
    heading([session.name || id, stateBadge(session), receiptBadge(session), confinement(fleet, session), laneBadge(session.lane)],
      clipped(session.title), clipped(session.url, "span.mono"), session.reason && `Ended: ${session.reason}.`),
    session.standing === "invalid" && notice("bad", `INVALID: ${session.receipt_problem}. Counts and requests stop there.`),
    ...approvalCards(context, [session]),
    tabs(["sessions", id], tab, { requests: "Requests", refused: "Refused", view: "Live view", audit: "Audit", policy: "Policy" }),
    ...sessionTab({ ...context, tab }, session),
  ];
}
