// @ts-check
/** @import {Context, Held, Session} from "./types.js" */
import { make, set } from "./dom.js";
import { action, empty, facts, heading, link, when } from "./parts.js";

/** @param {Session[]} sessions */
export const waitingIn = (sessions) => sessions.flatMap((session) => (session.held ?? []).map((held) => ({ session, held })));

/** @param {Session} session @param {Held} held @param {boolean} settled */
function questionCard(session, held, settled) {
  const path = (/** @type {string} */ answer) => `sessions/${session.session}/${answer}/${held.id}`;
  const purpose = held.assets ? "styles, scripts, images and fonts, without cookies" : "every kind of request, with its cookies";
  const from = link(["sessions", session.session, "view"], session.name || session.session);
  const refuse = action("Keep refusing", "danger", path("deny"), "The host stays refused.");
  const admit = set(action("Admit", "primary", path("approve"), "The host was admitted."), { disabled: !settled });
  return set(make("article.card.approval",
    make("header.mono", "Admit ", make("b", held.host), "?"),
    facts([["for", purpose], ["refused", `${held.method} ${held.url}`], ["because", held.reason ?? ""]]),
    make("footer.row",
      make("span.muted", "From ", from, ". An answer holds until that session ends."),
      make("span.row.push", refuse, admit))), { "data-key": path("held") });
}

/** @param {Session} session @param {Held} held @param {boolean} settled */
function approvalCard(session, held, settled) {
  const path = (/** @type {string} */ answer) => `sessions/${session.session}/${answer}/${held.id}`;
  return set(make("article.card.approval",
    make("header.mono", make("b", held.socket ? "WebSocket" : held.method), ` ${held.url}`),
    held.fields?.length ? facts(held.fields.map(({ name, value }) => [name, value])) : make("p.facts.muted", held.socket ? "Once it is open, its messages are not held." : "It has no body."),
    make("footer.row",
      make("span.muted", "From ", link(["sessions", session.session, "view"], session.name || session.session), ". Without an answer it is denied ", when(held.expires ?? "")),
      make("span.row.push",
        action("Deny", "danger", path("deny"), "The request was denied."),
        set(action("Approve and send", "primary", path("approve"), "The request was sent."), { disabled: !settled })))), { "data-key": path("held") });
}

/** @param {Context} context @param {Session[]} sessions */
export function approvalCards({ settled }, sessions) {
  const cards = waitingIn(sessions).map(({ session, held }) => (held.host ? questionCard : approvalCard)(session, held, settled));
  return cards.length > 0 && set(make("section", make("h2", "Waiting for you"), ...cards), { "data-key": "approvals" });
}

/** @param {Context} context */
export const approvalsView = (context) => [
  heading(["Approvals"], "Held requests and refused hosts that wait for a person. Their addresses and fields come from the page."),
  approvalCards(context, context.fleet.sessions) ||
    empty("approvals", "Nothing waits for you", "With --confirm, a session holds each request other than GET or HEAD until you approve it. With --ask, it asks you about each host that it refuses.", "h5i browser open https://example.com --confirm"),
];
