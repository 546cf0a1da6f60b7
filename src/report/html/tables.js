"use strict";
const table = document.querySelector("table.sortable");
const body = table.tBodies[0];
const rows = [...body.rows];
const headings = [...table.tHead.querySelectorAll("[data-first]")];
const collator = new Intl.Collator(undefined, { numeric: true });

// Each sort starts from the page's own order, so ties stay in order of rank.
function sortBy(heading, direction) {
  const sign = direction === "ascending" ? 1 : -1;
  const keyed = rows.map((row) => {
    const cell = row.cells[heading.cellIndex];
    return { row, key: "order" in cell.dataset ? Number(cell.dataset.order) : cell.textContent };
  });
  keyed.sort((a, b) => sign * (typeof a.key === "number" ? a.key - b.key : collator.compare(a.key, b.key)));
  for (const other of headings) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", direction);
  body.replaceChildren();
  for (const { row } of keyed) body.append(row);
  filter();
}
for (const [column, heading] of headings.entries()) {
  heading.addEventListener("click", () => {
    const current = heading.getAttribute("aria-sort");
    const direction = { ascending: "descending", descending: "ascending" }[current] ?? heading.dataset.first;
    sortBy(heading, direction);
    history.replaceState({ column, direction }, "");
  });
}

const search = document.querySelector(".search");
const input = search.querySelector("input");
const plain = (text) => text.normalize("NFKD").replace(/[^\p{L}\p{N}]/gu, "").toLowerCase();
const nameOf = (cell) => `${plain(cell.querySelector("a").textContent)} ${plain(cell.dataset.search)}`;
const names = new Map(rows.map((row) => [row, nameOf(row.querySelector(".name"))]));
const more = document.querySelector(".more");
// Laying out rows is what makes a long table slow, so the rest wait until they are asked for.
let mostShown = 200;

function filter() {
  const words = input.value.split(/\s+/).map(plain).filter(Boolean);
  let found = 0;
  for (const row of [...body.rows]) {
    row.hidden = !words.every((word) => names.get(row).includes(word)) || ++found > mostShown;
  }
  search.querySelector("output").value = words.length ? `${found} / ${rows.length}` : "";
  more.hidden = found <= mostShown;
  more.textContent = `${more.dataset.label} ${found}`;
}

function showAll() {
  mostShown = Infinity;
  filter();
}
more.addEventListener("click", showAll);
// Paper cannot scroll, so a table that is wider than the page is printed smaller.
const PRINTED_WIDTH = 660;
addEventListener("beforeprint", () => {
  showAll();
  table.style.width = "min-content";
  table.style.setProperty("--fit", Math.min(1, PRINTED_WIDTH / table.scrollWidth));
  table.style.width = "";
});
// Going back keeps the order.
if (history.state?.direction) sortBy(headings[history.state.column], history.state.direction);
filter();
search.hidden = false;
input.addEventListener("input", filter);
// Going back restores the field without an input event.
addEventListener("pageshow", filter);
addEventListener("keydown", (event) => {
  if (event.key === "/" && event.target !== input) {
    event.preventDefault();
    input.focus();
  }
});
