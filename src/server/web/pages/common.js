// What every page does, and what the other scripts share.

/** Drafts are kept in `localStorage` under keys that start with this. */
export const DRAFTS = "kibitzer draft ";

/**
 * The element with this id, which the page's template guarantees.
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
export function byId(id, type) {
  const element = document.getElementById(id);
  if (!(element instanceof type)) throw new Error(`the page has no ${id}`);
  return element;
}

/**
 * Shows times in the reader's own zone, in place of the course's.
 * @param {ParentNode} root
 */
function localiseTimes(root) {
  const format = new Intl.DateTimeFormat(undefined, {
    weekday: "short", day: "numeric", month: "short", year: "numeric",
    hour: "2-digit", minute: "2-digit", timeZoneName: "short",
  });
  for (const time of root.querySelectorAll("time")) {
    time.textContent = format.format(new Date(time.dateTime));
  }
}

/** What each live part held when it was last fetched. @type {Map<string, string>} */
const fetched = new Map();
let refreshes = 0;

/** Fetches this page again, and replaces those of its live parts that have changed. */
export async function refresh() {
  const turn = ++refreshes;
  const response = await fetch(location.href);
  if (!response.ok) throw new Error(await reason(response));
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  // A later request has overtaken this one.
  if (turn !== refreshes) return;
  for (const part of page.querySelectorAll("[data-live]")) {
    const old = document.getElementById(part.id);
    if (!old || fetched.get(part.id) === part.outerHTML) continue;
    fetched.set(part.id, part.outerHTML);
    localiseTimes(part);
    replace(old, part);
  }
}

/**
 * Keeps the reader's place: how far tables are scrolled, and which link has the focus.
 * @param {Element} old
 * @param {Element} part
 */
function replace(old, part) {
  const offsets = [...old.querySelectorAll(".scroll")].map((box) => [box.scrollLeft, box.scrollTop]);
  const focused = old.contains(document.activeElement) && document.activeElement?.getAttribute("href");
  old.replaceWith(part);
  part.querySelectorAll(".scroll").forEach((box, index) => {
    const [left, top] = offsets[index] ?? [0, 0];
    box.scrollTo(left, top);
  });
  const links = [...part.querySelectorAll("a")];
  links.find((link) => link.getAttribute("href") === focused)?.focus({ preventScroll: true });
}

/**
 * Why the server refused, as a sentence.
 * @param {Response} response
 * @returns {Promise<string>}
 */
export async function reason(response) {
  try {
    /** @type {{error: {message: string, fix: ?string}}} */
    const { error } = await response.json();
    return `${error.message}${error.fix ? `; ${error.fix}` : ""}.`;
  } catch {
    return `The server answered with status ${response.status}.`;
  }
}

localiseTimes(document);

// The next person at a shared computer must not find this one's work.
document.getElementById("signout")?.addEventListener("submit", () => {
  const drafts = Object.keys(localStorage).filter((key) => key.startsWith(DRAFTS));
  drafts.forEach((key) => localStorage.removeItem(key));
});
