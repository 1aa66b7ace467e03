// A problem's page: the editor and its draft, trial runs, and submitting.

import { DRAFTS, byId, reason, refresh } from "./common.js";
import { follow } from "./progress.js";

/** @typedef {{name: string, content: string, encoding?: "base64"}} UploadedFile */

const INDENT = "    ";
/** Base64 makes files a third larger, and a request may hold 2 MiB. */
const LARGEST_UPLOAD = 1.45 * 1024 * 1024;
const RETRIES = 4;

const form = byId("editor", HTMLFormElement);
const code = byId("code", HTMLTextAreaElement);
const language = byId("language", HTMLSelectElement);
const fileName = byId("file-name", HTMLInputElement);
const input = byId("input", HTMLTextAreaElement);
const { assignment, problem, user } = form.dataset;
const draftKey = DRAFTS + JSON.stringify([user, assignment, problem]);
const languageKey = DRAFTS + JSON.stringify([user]);

/** Files that are sent in place of the editor's text. @type {UploadedFile[]} */
let attached = [];

/** @param {string} [message] With none, the last one is taken away. */
function complain(message) {
  const refusal = byId("refusal", HTMLElement);
  refusal.hidden = !message;
  refusal.textContent = message ?? "";
}

function saveDraft() {
  const draft = { name: fileName.value, code: code.value, input: input.value, attached };
  try {
    localStorage.setItem(draftKey, JSON.stringify(draft));
    localStorage.setItem(languageKey, language.value);
  } catch {
    complain("This browser has no room for a draft, so keep a copy of your program.");
  }
}

function restoreDraft() {
  try {
    language.value = localStorage.getItem(languageKey) ?? language.value;
    if (!language.value) language.selectedIndex = 0;
    nameAfterLanguage();
    const draft = JSON.parse(localStorage.getItem(draftKey) ?? "null");
    if (!draft) return;
    edit(draft.name, draft.code);
    input.value = draft.input;
    attach(draft.attached);
  } catch {
    nameAfterLanguage();
  }
}

function nameAfterLanguage() {
  fileName.value = language.selectedOptions[0]?.dataset.file ?? "";
}

/**
 * The language that a file's name stands for.
 * @param {string} name
 */
function languageOf(name) {
  const extension = name.split(".").pop() ?? "";
  return [...language.options].find((one) => one.dataset.extensions?.split(" ").includes(extension));
}

/**
 * @param {string} name
 * @param {string} text
 */
function edit(name, text) {
  [fileName.value, code.value] = [name, text];
  language.value = languageOf(name)?.value ?? language.value;
  attach([]);
}

/** @param {UploadedFile[]} files */
function attach(files) {
  attached = files;
  const notice = byId("attached", HTMLElement);
  notice.hidden = files.length === 0;
  code.hidden = language.disabled = fileName.disabled = files.length > 0;
  notice.children[0].textContent = `To be sent: ${files.map((file) => file.name).join(", ")}`;
}

/**
 * One source file in UTF-8 goes into the editor. Anything else is sent as it is.
 * @param {File[]} files
 */
async function take(files) {
  complain();
  if (files.reduce((sum, file) => sum + file.size, 0) > LARGEST_UPLOAD) {
    return complain("These files are too large. Leave out built programs and data.");
  }
  try {
    const text = files.length === 1 && languageOf(files[0].name) ? await files[0].text() : null;
    if (text !== null && !text.includes("\ufffd") && !text.includes("\0")) edit(files[0].name, text);
    else if (files.length) attach(await Promise.all(files.map(encoded)));
    saveDraft();
  } catch {
    complain("That cannot be read. To hand in a folder, zip it first.");
  }
}

/**
 * @param {File} file
 * @returns {Promise<UploadedFile>}
 */
async function encoded(file) {
  const bytes = new Uint8Array(await file.arrayBuffer());
  const content = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return { name: file.name, content, encoding: "base64" };
}

/**
 * Sends the program, and tries again if the connection fails. The key makes that safe.
 * @param {string} route
 * @param {{input?: string}} more
 * @returns {Promise<any>} The server's document.
 */
async function send(route, more) {
  if (!attached.length && !code.value.trim()) throw new Error("There is no program yet.");
  const files = attached.length ? attached : [{ name: fileName.value, content: code.value }];
  const body = JSON.stringify({ assignment, problem, files, ...more });
  const key = crypto.getRandomValues(new Uint32Array(4)).join("-");
  const headers = { "Content-Type": "application/json", "Idempotency-Key": key };
  for (let tries = 1; tries <= RETRIES; tries++) {
    const response = await fetch(route, { method: "POST", headers, body }).catch(() => null);
    if (response?.ok) return response.json();
    // A proxy answers 502 while the server restarts.
    if (response && response.status !== 502) throw new Error(await reason(response));
    await new Promise((resolve) => setTimeout(resolve, 1000 * tries));
  }
  throw new Error("The server cannot be reached. Your draft is kept; try again in a moment.");
}

/**
 * Does one thing at a time for a button, and shows why it failed.
 * @param {string} id
 * @param {() => Promise<void>} work
 */
async function press(id, work) {
  const button = byId(id, HTMLButtonElement);
  // A button that is really disabled would lose the keyboard's focus.
  if (button.disabled || button.ariaDisabled) return;
  button.ariaDisabled = "true";
  complain();
  await work().catch((error) => complain(error.message));
  button.ariaDisabled = null;
}

async function submit() {
  const { id } = await send("/api/submissions", {});
  history.replaceState(null, "", `?submission=${id}`);
  await refresh().catch(() => complain("It is submitted. Reload the page to see the result."));
  byId("result", HTMLElement).scrollIntoView({ block: "nearest" });
  follow();
}

async function run() {
  const output = byId("output", HTMLElement);
  output.replaceChildren();
  /** @type {{failure: ?{verdict: string, message: string}, compile_log: string, stdout: string, stderr: string}} */
  const tried = await send("/api/runs", { input: input.value });
  const ending = Object.assign(document.createElement("p"), { className: "sentence" });
  ending.textContent = tried.failure?.message ?? "It ran to its end.";
  output.append(ending);
  if (tried.compile_log) output.append(panel("What the compiler said", tried.compile_log));
  else output.append(panel("Printed", tried.stdout));
  if (tried.stderr) output.append(panel("Error output", tried.stderr));
}

/**
 * @param {string} caption
 * @param {string} text
 */
function panel(caption, text) {
  const figure = document.createElement("figure");
  figure.appendChild(document.createElement("figcaption")).textContent = caption;
  figure.appendChild(document.createElement("pre")).textContent = text;
  return figure;
}

let tabLeaves = false;

/** @param {KeyboardEvent} event */
function onKey(event) {
  /** @param {string} text */
  const insert = (text) => {
    event.preventDefault();
    // Unlike setting the value, this can be undone.
    document.execCommand("insertText", false, text);
  };
  if (event.isComposing) return;
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    form.requestSubmit();
  } else if (event.key === "Enter") {
    const line = code.value.slice(0, code.selectionStart).split("\n").pop() ?? "";
    insert(`\n${line.match(/^[ \t]*/)?.[0]}`);
  } else if (event.key === "Tab" && !event.shiftKey && !tabLeaves && code.selectionStart === code.selectionEnd) {
    insert(INDENT);
  }
  tabLeaves = event.key === "Escape";
}

code.addEventListener("keydown", onKey);
language.addEventListener("input", nameAfterLanguage);
fileName.addEventListener("input", () => {
  language.value = languageOf(fileName.value)?.value ?? language.value;
});
form.addEventListener("input", saveDraft);
form.addEventListener("submit", (event) => {
  event.preventDefault();
  press("submit", submit);
});
byId("run", HTMLElement).addEventListener("click", () => press("run", run));
byId("detach", HTMLElement).addEventListener("click", () => {
  attach([]);
  saveDraft();
});
const chooser = byId("files", HTMLInputElement);
chooser.addEventListener("change", async () => {
  await take([...(chooser.files ?? [])]);
  chooser.value = "";
});
for (const type of /** @type {const} */ (["dragover", "drop"])) {
  document.addEventListener(type, (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    if (type === "drop") take([...event.dataTransfer.files]);
  });
}
document.addEventListener("click", ({ target }) => {
  const source = document.querySelector("#result .source pre");
  if (!(target instanceof Element && target.matches("[data-restore]") && source instanceof HTMLElement)) return;
  const text = [...source.children].map((row) => `${row.textContent}\n`).join("");
  edit(source.dataset.path ?? "", code.value);
  // Typed over the old text, so that Ctrl+Z brings that back.
  code.focus();
  code.select();
  document.execCommand("insertText", false, text);
});

restoreDraft();
follow();
