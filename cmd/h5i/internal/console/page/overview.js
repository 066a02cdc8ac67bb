// @ts-check
/** @import {Child, Context} from "./types.js" */
/** @import {Tone} from "./parts.js" */
import { approvalCards, countWaiting } from "./approvals.js";
import { boxTable } from "./boxes.js";
import { make, set } from "./dom.js";
import { threadTable } from "./forum.js";
import { heading, link, section } from "./parts.js";
import { noSessions, sessionCard } from "./sessions.js";
import { shareCard } from "./shares.js";

/** @param {string[]} route @param {string} label @param {number} count @param {Tone} tone for a count above zero */
const tile = (route, label, count, tone = "") => set(link(route, label, make(`b.${count ? tone : ""}`, count.toLocaleString("en"))), { class: "card tile" });

/** @param {Context} context @returns {Child[]} */
export function overview(context) {
  const { fleet } = context;
  const live = fleet.sessions.filter((session) => session.state === "live");
  const refusing = live.find((session) => session.traffic?.refused);
  const open = fleet.threads.filter((thread) => !thread.closed);
  return [
    heading(["Overview"], "What the agents on this machine are doing now."),
    make("div.tiles",
      tile(["sessions"], "Live sessions", live.length),
      tile(refusing ? ["sessions", refusing.session, "refused"] : ["sessions"], "Refused requests", live.reduce((sum, session) => sum + (session.traffic?.refused ?? 0), 0), "bad"),
      tile(["approvals"], "Waiting for you", countWaiting(live), "warn"),
      tile(["boxes"], "Boxes running", fleet.boxes.filter((box) => box.running).length),
      tile(["shares"], "Active shares", fleet.shares.length)),
    ...approvalCards(context, live),
    section("Live sessions", live.length ? make("div.columns", ...live.map((session) => sessionCard(fleet, session))) : noSessions()),
    section("Boxes", boxTable(fleet.boxes)),
    fleet.shares.length > 0 && section("Shares", ...fleet.shares.map(shareCard)),
    open.length > 0 && section("Open threads", threadTable(open)),
  ];
}
