// @ts-check
/** @import {Child, Context, Held, Outcome, Session} from "./types.js" */
import { make, set } from "./dom.js";
import { action, clipped, counted, empty, facts, heading, link, notice, section, status, when } from "./parts.js";

/** How long an outcome stays beside the waiting requests. The Approvals page has them all. */
const FRESH_MS = 2 * 60_000;

/** @param {Session[]} sessions */
export const waitingIn = (sessions) => sessions.flatMap((session) => (session.held ?? []).map((held) => ({ session, held })));

/** It counts those too that a silent broker cannot show. @param {Session[]} sessions */
export const countWaiting = (sessions) => sessions.reduce((sum, s) => sum + (s.silence ? s.waiting : (s.held?.length ?? 0)), 0);

/** @param {Session[]} sessions */
export const silences = (sessions) => sessions.filter((session) => session.silence).map(({ name, session, silence, waiting }) => set(
  notice("bad", `Session ${name || session} cannot be asked what waits for you: ${silence}.` +
    (waiting ? ` It had ${counted(waiting, "request")} waiting.` : "")), { "data-key": `silent/${session}` }));

/** @param {Session} session */
const from = (session) => link(["sessions", session.session, "view"], session.name || session.session);

/** @param {Context} context @param {Session} session @param {Held} held @param {[string, string]} no @param {[string, string]} yes each a label, and what is said after it */
function answers({ settled }, session, held, no, yes) {
  const path = (/** @type {string} */ answer) => `sessions/${session.session}/${answer}/${held.id}`;
  return make("span.row.push",
    action(no[0], "danger", path("deny"), no[1]),
    set(action(yes[0], "primary", path("approve"), yes[1]), { disabled: !settled }));
}

/** @param {Context} context @param {Session} session @param {Held} held */
function questionCard(context, session, held) {
  const purpose = held.assets ? "styles, scripts, images and fonts, without cookies" : "every kind of request, with its cookies";
  return make("article.card.approval",
    make("header.mono", "Admit ", make("b", held.host), "?"),
    facts([["for", purpose], ["refused", `${held.method} ${held.url}`], ["because", held.reason ?? ""]]),
    make("footer.row",
      make("span.muted", "From ", from(session), ". An answer holds until that session ends."),
      answers(context, session, held, ["Keep refusing", "The host stays refused."], ["Admit", "The host was admitted."])));
}

/** @param {Context} context @param {Session} session @param {Held} held */
function approvalCard(context, session, held) {
  const noFields = held.socket ? "Once it is open, its messages are not held." : "It has no body.";
  return make("article.card.approval",
    make("header.mono", make("b", held.socket ? "WebSocket" : held.method), ` ${held.url}`),
    held.fields?.length ? facts(held.fields.map(({ name, value }) => [name, value])) : make("p.facts.muted", noFields),
    make("footer.row",
      make("span.muted", "From ", from(session), ". Without an answer it is denied ", when(held.expires ?? "")),
      answers(context, session, held, ["Deny", "The request was denied."], ["Approve and send", "The request was approved."])));
}

/** @param {Session} session @param {Outcome} outcome */
function outcomeRow(session, outcome) {
  const badge = {
    sending: status("on its way", "accent"), delivered: status("delivered", "good"),
    unanswered: status("no answer", "warn"), "not-sent": status("not sent", "bad"),
  }[outcome.state];
  return set(make("li",
    make("div.row.tight", badge, clipped(`${outcome.method} ${outcome.url}`, "span.mono")),
    make("p", outcome.text),
    make("small", "From ", from(session), ", ", when(outcome.time))), { "data-key": `${session.session}/${outcome.id}` });
}

/** @param {Session[]} sessions @param {boolean} all */
function outcomeList(sessions, all) {
  const latest = sessions.flatMap((session) => (session.outcomes ?? []).toReversed().map((outcome) => ({ session, outcome })))
    .filter(({ outcome }) => all || outcome.state === "sending" || Date.now() - Date.parse(outcome.time) < FRESH_MS)
    .sort((a, b) => Date.parse(b.outcome.time) - Date.parse(a.outcome.time))
    .slice(0, all ? undefined : 3);
  return latest.length > 0 && section("No longer waiting", make("ol.card.outcomes", ...latest.map(({ session, outcome }) => outcomeRow(session, outcome))));
}

/** @param {Context} context @param {Session[]} sessions */
function waitingList(context, sessions) {
  const cards = waitingIn(sessions).map(({ session, held }) =>
    set((held.host ? questionCard : approvalCard)(context, session, held), { "data-key": `${session.session}/${held.id}` }));
  return cards.length > 0 && section("Waiting for you", ...cards);
}

/** @param {Context} context @param {Session[]} sessions @returns {Child[]} */
export const approvalCards = (context, sessions) => [waitingList(context, sessions), outcomeList(sessions, false)];

/** @param {Context} context @returns {Child[]} */
export function approvalsView(context) {
  const { sessions, problems } = context.fleet;
  const isKnown = !context.offline && !problems.length && !sessions.some((session) => session.silence);
  const howTo = "With --confirm, a session holds each request other than GET or HEAD until you approve it. " +
    "With --ask, it asks you about each host that it refuses.";
  return [
    heading(["Approvals"], "Held requests and refused hosts that wait for a person. Their addresses and fields come from the page."),
    waitingList(context, sessions) || (isKnown && empty("approvals", "Nothing waits for you", howTo, "h5i browser open https://example.com --confirm")),
    outcomeList(sessions, true),
  ];
}
