"use strict";
const FILTER_FROM = 3;
const byId = (id) => document.getElementById(id);
const element = (tag, textContent) => Object.assign(document.createElement(tag), { textContent });

function sortBy(table, heading) {
  const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  for (const other of heading.parentNode.cells) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  const collator = new Intl.Collator(undefined, { numeric: true });
  const keyed = [...table.tBodies[0].rows].map((row) => {
    const cell = row.cells[heading.cellIndex];
    return { row, text: cell.textContent, order: Number(cell.dataset.order?.replace("inf", "Infinity")) };
  });
  // What has no number goes last in either direction, so that a failure never sorts as the fastest.
  keyed.sort((a, b) =>
    isNaN(a.order) - isNaN(b.order) ||
    sign * (isNaN(a.order) ? collator.compare(a.text, b.text) : a.order - b.order));
  for (const { row } of keyed) table.tBodies[0].append(row);
}

function addFilter(table) {
  const input = Object.assign(element("input"), { type: "search", className: "filter", placeholder: "Filter" });
  input.setAttribute("aria-label", "Filter the rows");
  input.addEventListener("input", () => {
    const wanted = input.value.toLowerCase().split(/\s+/);
    for (const row of table.tBodies[0].rows) {
      const text = [...row.cells].map((cell) => cell.textContent).join(" ").toLowerCase();
      row.hidden = !wanted.every((word) => text.includes(word));
    }
  });
  table.parentNode.before(input);
}

let details;
function openCell(name) {
  details ??= JSON.parse(byId("details").textContent);
  const cell = details[name];
  const texts = {
    name,
    title: cell.title,
    problem: cell.problem,
    message: cell.message,
    command: cell.command || "There is no command: the data came from Python, or the cell's record is lost.",
    options: cell.options === "{}" ? "(none)" : cell.options,
    log: cell.log.trim() ? cell.log : "(empty)",
  };
  for (const [part, text] of Object.entries(texts)) byId(`cell-${part}`).textContent = text;
  byId("cell-facts").replaceChildren(...Object.entries(cell.facts).map(([label, value]) => {
    const pair = element("div");
    pair.append(element("dt", label), element("dd", value));
    return pair;
  }));
  document.querySelector("dialog").showModal();
}

for (const table of document.querySelectorAll("table:not(#table-environment)")) {
  if (table.tBodies[0].rows.length >= FILTER_FROM) addFilter(table);
}
// A route's name may break after its colon, which keeps the grid narrow.
for (const button of document.querySelectorAll("#table-cells th button")) {
  button.replaceChildren(...button.textContent.split(/(?<=:)/).flatMap((part) => [part, element("wbr")]));
}
document.addEventListener("click", ({ target }) => {
  const heading = target.closest("th");
  if (heading) sortBy(heading.closest("table"), heading);
  else if (target.dataset.cell) openCell(target.dataset.cell);
  else if (target.tagName === "DIALOG") target.close();
});
