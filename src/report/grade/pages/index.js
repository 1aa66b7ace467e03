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

const byId = (id) => document.getElementById(id);
const students = JSON.parse(byId("data").textContent).map((row, index) => ({ ...row, index }));
const columns = [...document.querySelectorAll("[data-sort]")];
const collator = new Intl.Collator(undefined, { numeric: true });
const view = { column: columns[1], direction: 1, cluster: null, rows: [], open: null };

const FILTERS = {
  all: () => true,
  full: (student) => student.score === 100,
  partial: (student) => student.score !== null && student.score < 100,
  unmarked: (student) => student.score === null,
  late: (student) => student.flags.includes("late"),
  identical: (student) => student.flags.includes("identical"),
};

function element(tag, className, text = "") {
  return Object.assign(document.createElement(tag), { className, textContent: text });
}

function letterOf(student, { problem, case: position }) {
  return student.problems[problem][1][position]?.trim() || null;
}

// What a column holds for a student; null where it is empty.
function valueOf(student, column) {
  switch (column.sort) {
    case "case": return letterOf(student, column);
    case "problem": return student.problems[column.problem][0];
    case "flags": return student.flags.join(" ") || null;
    default: return student[column.sort];
  }
}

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
    case "flags":
      td.append(...student.flags.map((flag) => element("span", "badge", flag)));
      break;
    case "case":
      if (value) {
        td.classList.add(`v-${value}`);
        td.textContent = value === "A" ? "·" : value;
        td.title = `${column.title}: ${VERDICTS[value]}`;
      }
      break;
    default:
      td.textContent = value ?? "–";
  }
  return td;
}

function showMore() {
  const body = byId("rows");
  for (const student of view.rows.slice(body.rows.length, body.rows.length + BATCH)) {
    const row = body.insertRow();
    row.dataset.open = student.index;
    row.append(...columns.map((column) => cell(student, column)));
  }
  byId("more").hidden = body.rows.length === view.rows.length;
}

function compare(a, b) {
  const [x, y] = [a, b].map((student) => valueOf(student, view.column.dataset));
  if (x === null || y === null) return (x === null) - (y === null);
  return view.direction * (typeof x === "number" ? x - y : collator.compare(x, y));
}

function refresh() {
  const search = byId("search").value.trim().toLowerCase();
  view.rows = students
    .filter(FILTERS[byId("show").value])
    .filter((student) => view.cluster?.has(student.index) ?? true)
    .filter((student) => `${student.name} ${student.id}`.toLowerCase().includes(search))
    .sort(compare);
  byId("shown").textContent = `${view.rows.length} of ${students.length}`;
  byId("cluster").hidden = !view.cluster;
  byId("rows").replaceChildren();
  showMore();
}

function sortBy(column) {
  view.direction = column === view.column ? -view.direction : 1;
  view.column.parentElement.ariaSort = null;
  column.parentElement.ariaSort = view.direction > 0 ? "ascending" : "descending";
  view.column = column;
  refresh();
}

function showCluster(button) {
  view.cluster = button && new Set(button.dataset.students.split(" ").map(Number));
  if (button) {
    byId("cluster").textContent = `${button.querySelector(".label").textContent} ✕`;
    byId("search").value = "";
    byId("show").value = "all";
  }
  refresh();
  byId("students").scrollIntoView();
}

function neighbour(step) {
  const position = view.rows.indexOf(view.open);
  return position < 0 ? undefined : view.rows[position + step];
}

function openStudent(student) {
  const template = byId(`work-${student.index}`);
  view.open = student;
  byId("work").replaceChildren(template.content.cloneNode(true));
  byId("feedback").href = `feedback/${encodeURIComponent(template.dataset.slug)}.html`;
  byId("previous").disabled = !neighbour(-1);
  byId("next").disabled = !neighbour(1);
  if (!byId("student").open) byId("student").showModal();
  byId("student").scrollTop = 0;
}

const CLICKS = {
  "[data-sort]": sortBy,
  "[data-students]": showCluster,
  "[data-open]": (target) => openStudent(students[target.dataset.open]),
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
byId("search").addEventListener("input", refresh);
byId("show").addEventListener("change", refresh);
new IntersectionObserver(([more]) => more.isIntersecting && showMore()).observe(byId("more"));

byId("students").style.setProperty("--cases", document.querySelectorAll("th.case").length || 1);
for (const [letter, words] of Object.entries(VERDICTS)) {
  byId("legend").append(element("span", `badge v-${letter}`, letter === "A" ? "·" : letter), words);
}
refresh();
