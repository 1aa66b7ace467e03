// Takes the token out of the address bar, and trades it for a cookie.

import { byId, reason } from "./common.js";

async function signIn() {
  const token = location.hash.slice(1);
  if (!token) return;
  history.replaceState(null, "", location.pathname);
  const advice = byId("advice", HTMLElement);
  advice.textContent = "Signing you in…";
  try {
    const headers = { Authorization: `Bearer ${token}` };
    const response = await fetch("/signin", { method: "POST", headers });
    if (response.ok) location.replace("/");
    else advice.textContent = await reason(response);
  } catch {
    advice.textContent = "The server cannot be reached. Open your link again in a moment.";
  }
}

// A link that is pasted over this page changes only the fragment, and loads nothing.
addEventListener("hashchange", signIn);
signIn();
