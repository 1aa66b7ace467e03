// Keeps a teacher's page up to date.

import { refresh } from "./common.js";

const REPORT_CHECK_MS = 3000;

/** @type {?EventSource} */
let changes = null;

/** A browser allows a site only six connections, so a tab that is out of sight gives its own up. */
function listen() {
  changes?.close();
  changes = document.hidden ? null : new EventSource("/changes");
  // If this fetch fails, the next event brings another.
  changes?.addEventListener("message", () => refresh().catch(() => {}));
}

document.addEventListener("visibilitychange", listen);
listen();

/** Changes whenever the report would. */
const revision = () => document.getElementById("students")?.dataset.revision;

const report = document.getElementById("report");
if (report instanceof HTMLIFrameElement) {
  let shown = revision();
  // Reloading closes whatever the teacher has open in the report, so it waits until they leave it.
  setInterval(() => {
    if (shown === revision() || document.activeElement === report) return;
    shown = revision();
    report.contentWindow?.location.reload();
  }, REPORT_CHECK_MS);
}
