"use strict";
const table = document.querySelector("table.sortable");
const body = table.tBodies[0];
const rows = [...body.rows];
const headings = [...table.tHead.querySelectorAll("[data-first]")];
const collator = new Intl.Collator(undefined, { numeric: true });

// Each sort starts from the page's own order, so ties stay in order of rank.
function sortBy(heading) {
  const current = heading.getAttribute("aria-sort");
  const direction = { ascending: "descending", descending: "ascending" }[current] ?? heading.dataset.first;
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
}
for (const heading of headings) heading.addEventListener("click", () => sortBy(heading));

const search = document.querySelector(".search");
const input = search.querySelector("input");
const plain = (text) => text.normalize("NFKD").replace(/[\p{M}\s]/gu, "").toLowerCase();
const names = rows.map((row) => plain(row.querySelector(".name").textContent));

function filter() {
  const words = input.value.split(/\s+/).map(plain).filter(Boolean);
  rows.forEach((row, at) => (row.hidden = !words.every((word) => names[at].includes(word))));
  const shown = rows.filter((row) => !row.hidden).length;
  search.querySelector("output").value = words.length ? `${shown} of ${rows.length}` : "";
}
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
