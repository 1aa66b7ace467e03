// The grid of students, and the window that shows one. Text is only ever set as text.
"use strict";

// Rows are added as they are scrolled to, so that a large class opens as fast as a small one.
const BATCH = 250;
const VERDICTS = {
  A: "accepted",
  W: "wrong answer",
  P: "presentation error",
  T: "time limit",
  M: "memory limit",
  O: "output limit",
  R: "run-time error",
  C: "compile error",
  J: "judge error",
};

/**
 * @typedef {{judged: number, penalty: number, adjustment: number}} Breakdown
 * @typedef {{index: number, id: string, name: string, status: string, score: ?number,
 *   breakdown: ?Breakdown, flags: string[], problems: [?number, string][], plain: string}} Student
 */

/** @type {(id: string) => any} */
const byId = (id) => document.getElementById(id);
/** @type {Student[]} */
const students = JSON.parse(byId("data").textContent).map((row, index) => ({
  ...row,
  index,
  plain: plain(`${row.name} ${row.id}`),
}));
/** @type {HTMLElement[]} */
const columns = [...document.querySelectorAll("[data-sort]")];
/** @type {HTMLElement[]} */
const clusters = [...document.querySelectorAll("[data-students]")];
const collator = new Intl.Collator(undefined, { numeric: true });
/** @type {{column: HTMLElement, direction: number, cluster: ?HTMLElement, rows: Student[], open: ?Student}} */
const view = {
  column: document.querySelector("[data-sort=index]"),
  direction: 1,
  cluster: null,
  rows: [],
  open: null,
};

/** @type {Record<string, (student: Student) => boolean>} */
const FILTERS = {
  all: () => true,
  full: (student) => student.score === 100,
  partial: (student) => student.score !== null && student.score < 100,
  unmarked: (student) => student.score === null,
  late: (student) => student.flags.includes("late"),
  adjusted: (student) => student.flags.includes("adjusted"),
  identical: (student) => student.flags.includes("identical"),
};

/**
 * Text as it is typed without its accents, so that `jose` finds José.
 * @param {string} text
 * @returns {string}
 */
function plain(text) {
  // These letters have no decomposition in Unicode.
  const whole = { ø: "o", ł: "l", đ: "d", ð: "d", ı: "i", ß: "ss", æ: "ae", œ: "oe", þ: "th" };
  const bare = text.toLowerCase().normalize("NFKD").replace(/\p{M}/gu, "");
  return [...bare].map((letter) => whole[letter] ?? letter).join("");
}

/** @type {(tag: string, className: string, text?: string) => HTMLElement} */
function element(tag, className, text = "") {
  return Object.assign(document.createElement(tag), { className, textContent: text });
}

/**
 * What a column holds for a student; null where it is empty.
 * @type {(student: Student, column: DOMStringMap) => string | number | null}
 */
function valueOf(student, column) {
  switch (column.sort) {
    case "case": return student.problems[column.problem][1][column.case]?.trim() || null;
    case "problem": return student.problems[column.problem][0];
    case "flags": return student.flags.join(" ") || null;
    case "part": {
      const parts = student.breakdown ?? { judged: student.score };
      return column.part === "judged" ? parts.judged : parts[column.part] || null;
    }
    default: return student[column.sort];
  }
}

/** @type {(student: Student, column: HTMLElement) => HTMLElement} */
function cell(student, column) {
  const value = valueOf(student, column.dataset);
  const td = element("td", column.parentElement.className);
  switch (column.dataset.sort) {
    case "name":
      td.append(element("button", "", value));
      break;
    case "index":
      td.append(element("span", "quiet", student.id));
      break;
    case "score":
      td.append(value ?? element("span", `badge s-${student.status}`, student.status));
      break;
    case "part": {
      const sign = { judged: 1, penalty: -1, adjustment: 1 }[column.dataset.part];
      const plus = column.dataset.part === "adjustment" && value > 0 ? "+" : "";
      td.textContent = value === null ? "" : `${plus}${sign * value}`.replace("-", "−");
      break;
    }
    case "flags":
      td.append(...student.flags.map((flag) => element("span", "badge", flag)));
      break;
    case "case":
      if (value) {
        td.classList.add(`v-${value}`);
        td.textContent = value === "A" ? "·" : value;
        Object.assign(td.dataset, { problem: column.dataset.problem, case: column.dataset.case });
        td.title = `${column.title}: ${VERDICTS[value]}`;
      }
      break;
    default:
      td.textContent = value ?? "–";
  }
  return td;
}

/** @returns {void} */
function showMore() {
  const body = byId("rows");
  for (const student of view.rows.slice(body.rows.length, body.rows.length + BATCH)) {
    const row = body.insertRow();
    row.dataset.open = student.index;
    row.append(...columns.map((column) => cell(student, column)), element("td", "rest"));
  }
  byId("more").hidden = body.rows.length === view.rows.length;
}

/** @type {(a: Student, b: Student) => number} */
function compare(a, b) {
  const [x, y] = [a, b].map((student) => valueOf(student, view.column.dataset));
  if (x === null || y === null) return (x === null) - (y === null);
  return view.direction * (typeof x === "number" ? x - y : collator.compare(x, y));
}

/** @returns {void} */
function refresh() {
  const words = plain(byId("search").value).split(/\s+/);
  const members = view.cluster && new Set(view.cluster.dataset.students.split(" ").map(Number));
  view.rows = students
    .filter(FILTERS[byId("show").value])
    .filter((student) => members?.has(student.index) ?? true)
    .filter((student) => words.every((word) => student.plain.includes(word)))
    .sort(compare);
  const order = view.direction > 0 ? "ascending" : "descending";
  for (const column of columns) column.parentElement.ariaSort = column === view.column ? order : null;
  byId("shown").textContent = `${view.rows.length} of ${students.length}`;
  byId("nobody").hidden = view.rows.length > 0;
  byId("cluster").hidden = !view.cluster;
  byId("cluster").textContent = `${view.cluster?.querySelector(".label").textContent} ✕`;
  byId("rows").replaceChildren();
  showMore();
  byId("grid").scrollTop = 0;
}

/**
 * Keeps the list's state in the history, so that Back and a reload show the same list.
 * @returns {void}
 */
function remember() {
  const state = {
    search: byId("search").value,
    show: byId("show").value,
    column: columns.indexOf(view.column),
    direction: view.direction,
    cluster: view.cluster?.querySelector(".label").textContent,
    members: view.cluster?.dataset.students,
  };
  history.replaceState(state, "");
}

/** @returns {void} */
function restore() {
  const state = history.state;
  if (state) {
    byId("search").value = state.search;
    byId("show").value = state.show;
    view.column = columns[state.column] ?? view.column;
    view.direction = state.direction;
    // After a regrade, the group may be gone.
    const isSame = (button) =>
      button.dataset.students === state.members && button.querySelector(".label").textContent === state.cluster;
    view.cluster = clusters.find(isSame) ?? null;
  }
  refresh();
}

/** @returns {void} */
function change() {
  refresh();
  remember();
}

/** @type {(column: HTMLElement) => void} */
function sortBy(column) {
  view.direction = column === view.column ? -view.direction : 1;
  view.column = column;
  change();
}

/** @type {(button: ?HTMLElement) => void} */
function showCluster(button) {
  view.cluster = button;
  if (button) {
    byId("search").value = "";
    byId("show").value = "all";
  }
  change();
  byId("students").scrollIntoView();
  byId(button ? "cluster" : "search").focus({ preventScroll: true });
}

/** @type {(step: number) => Student | undefined} */
function neighbour(step) {
  const position = view.rows.indexOf(view.open);
  return position < 0 ? undefined : view.rows[position + step];
}

/** @type {(student: Student) => void} */
function openStudent(student) {
  const template = byId(`work-${student.index}`);
  view.open = student;
  byId("work").replaceChildren(template.content.cloneNode(true));
  byId("feedback").href = `feedback/${encodeURIComponent(template.dataset.slug)}.html`;
  const focused = document.activeElement;
  byId("previous").disabled = !neighbour(-1);
  byId("next").disabled = !neighbour(1);
  if (focused?.disabled) byId("close").focus();
  if (!byId("student").open) byId("student").showModal();
  byId("student").scrollTop = 0;
}

/**
 * Scrolls the open student's work to one case, or else to its problem.
 * @type {(cell: DOMStringMap) => void}
 */
function showCase(cell) {
  const problem = byId("work").querySelector(`[data-problem="${cell.problem}"]`);
  const failure = problem?.querySelector(`[data-case="${cell.case}"]`);
  if (failure) failure.open = true;
  failure?.classList.add("chosen");
  (failure ?? problem)?.scrollIntoView();
}

/**
 * Previous and Next may have moved on from the row that had the focus.
 * @returns {void}
 */
function focusOpenRow() {
  const position = view.rows.indexOf(view.open);
  while (byId("rows").rows.length <= position) showMore();
  byId("rows").rows[position]?.querySelector("button").focus();
}

/** @type {Record<string, (target: HTMLElement) => void>} */
const CLICKS = {
  "[data-sort]": sortBy,
  "[data-students]": showCluster,
  "[data-open]": (target) => openStudent(students[target.dataset.open]),
  "td[data-case]": (target) => showCase(target.dataset),
  "#cluster": () => showCluster(null),
  "#more": showMore,
  "#previous": () => openStudent(neighbour(-1)),
  "#next": () => openStudent(neighbour(1)),
  "#close": () => byId("student").close(),
};

document.addEventListener("click", (event) => {
  for (const [selector, act] of Object.entries(CLICKS)) {
    const target = event.target.closest(selector);
    if (target) act(target);
  }
});
byId("search").addEventListener("input", change);
byId("search").addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.isComposing || view.rows.length !== 1) return;
  // Otherwise the same key would press the window's Close button.
  event.preventDefault();
  openStudent(view.rows[0]);
});
byId("show").addEventListener("change", change);
byId("student").addEventListener("close", focusOpenRow);
new IntersectionObserver(([more]) => more.isIntersecting && showMore()).observe(byId("more"));

byId("students").style.setProperty("--cases", document.querySelectorAll("th.case").length || 1);
for (const [letter, words] of Object.entries(VERDICTS)) {
  const entry = element("span", "", words);
  entry.prepend(element("span", `badge v-${letter}`, letter === "A" ? "·" : letter));
  byId("legend").append(entry);
}
restore();
