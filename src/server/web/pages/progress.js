// Follows the submission on a problem's page until it is judged and explained.

import { byId, refresh } from "./common.js";

/** @typedef {{stage: "queued" | "running" | "explaining", cases: (?string)[]}} Progress */

const RETRY_MS = 5000;

/** @type {?EventSource} */
let events = null;

const card = () => /** @type {?HTMLElement} */ (document.querySelector("[data-submission]"));

/** A page whose result is complete holds no connection. */
export function follow() {
  events?.close();
  const { submission, state } = card()?.dataset ?? {};
  if (!submission || state === "done") return;
  const source = (events = new EventSource(`/api/submissions/${submission}/events`));
  source.addEventListener("progress", (event) => show(JSON.parse(event.data)));
  source.addEventListener("finished", async () => {
    source.close();
    await showResult();
    if (card()?.dataset.state !== "done") setTimeout(follow, RETRY_MS);
  });
  // The browser reconnects by itself after a lost connection, but not after a refusal.
  source.addEventListener("error", () => {
    if (source.readyState === EventSource.CLOSED) setTimeout(follow, RETRY_MS);
  });
}

/** @param {Progress} progress */
function show({ stage, cases }) {
  const list = document.querySelector("[data-progress]");
  const heading = card()?.querySelector("h2");
  if (!list || !heading) return;
  if (stage === "explaining") return void showResult();
  heading.textContent = stage === "queued" ? "Waiting for a worker" : "Judging";
  if (stage === "running") card()?.querySelector(".notice")?.remove();
  [...list.children].forEach((item, index) => {
    const verdict = cases[index];
    item.className = verdict ? `v-${verdict[0]}` : "";
    item.children[0].textContent = verdict ?? "…";
  });
}

async function showResult() {
  await refresh().catch(() => {});
  byId("announcement", HTMLElement).textContent = card()?.querySelector("h2")?.textContent ?? "";
}
