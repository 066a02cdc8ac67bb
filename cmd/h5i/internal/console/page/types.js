// @ts-check
// The JSON of package console.

/**
 * @template T
 * @typedef {{rows: T[], earlier: number}} Excerpt
 */

/**
 * @typedef {{seq: number, method: string, url: string, decision: string, reason: string, status: number, cached: boolean, error: string,
 *   time: string, actor: string, secrets: string[] | null}} PageRequest
 * @typedef {{id: number, method: string, url: string, time: string, state: "sending" | "delivered" | "unanswered" | "not-sent", text: string}} Outcome
 * @typedef {{id: number, method: string, url: string, socket?: boolean, fields: {name: string, value: string}[] | null, expires?: string,
 *   host?: string, assets?: boolean, reason?: string}} Held with a host, it is a question of --ask
 * @typedef {{session: string, name: string, state: string, reason: string, started: string, url: string, title: string, control: string,
 *   private: boolean, waiting: number, sandbox: string, lane: string, box: string, box_id: string, flags: string[] | null, receipt: string,
 *   refused: number, sent_data: number, standing: "signed" | "not signed" | "unsealed" | "invalid", receipt_problem: string,
 *   lock?: {offline: boolean}, traffic: {latest: Excerpt<PageRequest>, refused: number} | null, held: Held[] | null,
 *   outcomes: Outcome[] | null, silence: string}} Session
 * @typedef {{name: string, id: string, created: string, tier: string, lane: string, profile: string, running: boolean, processes: number,
 *   has_repository: boolean, proposed: boolean, applied: boolean, facts: [string, string][]}} Box
 * @typedef {{time: string, kind: string, args?: string[], target?: string, decision?: string, session?: string, detail?: string}} BoxEvent
 * @typedef {{path: string, status: string, added: number, removed: number, binary?: boolean}} Change
 * @typedef {{lines: string[], cut: boolean}} Patch
 * @typedef {{id: string, label?: string, expires: string, state: string, visits: number, live: number}} Ticket
 * @typedef {{id: string, box: string, port: number, end_to_end: boolean, url?: string, tickets: Ticket[] | null, refusals: number}} Share
 * @typedef {{sender: string, role: string, box?: string, box_id?: string, policy_digest?: string, machine: string, time: string}} Stamp
 * @typedef {{id: string, kind: string, stamp: Stamp, remote: boolean, text: string, patch?: string, scrubbed?: number}} Post
 * @typedef {{id: string, title: string, ceiling: string, remote: boolean, closed: boolean, claimed_by?: Stamp, claim_remote?: boolean,
 *   updated: string, count: number}} Thread
 * @typedef {{thread: string, name: string, role: string, box: string, revoked: boolean}} Member
 * @typedef {{version: string, sessions: Session[], boxes: Box[], shares: Share[], threads: Thread[], members: Member[], problems: string[]}} Fleet
 *
 * @typedef {Node | string | number | false | null | undefined} Child
 * @typedef {object} Context what a view is drawn from
 * @property {Fleet} fleet
 * @property {string} id the session, box or thread in the address
 * @property {string} tab
 * @property {boolean} settled whether the waiting requests have stood still for long enough to be approved
 * @property {boolean} offline whether the fleet is only the last that could be had
 * @property {<T>(path: string, draw: (value: T) => Child[], once?: boolean) => Child[]} load draws more JSON when it has come, and unless once polls it
 */

export {};
