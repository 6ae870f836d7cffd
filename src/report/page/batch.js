"use strict";
// Sorts the table by a click on a heading: numbers by value, then words, with empty cells last.

const body = document.querySelector("tbody");
const headings = [...document.querySelectorAll("th")];

function order(a, b, direction) {
  const rank = (text) => (text === "" ? 2 : Number.isNaN(+text) ? 1 : 0);
  return rank(a) - rank(b) || direction * (rank(a) === 0 ? a - b : a.localeCompare(b));
}

headings.forEach((heading, column) => {
  heading.addEventListener("click", () => {
    const direction = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    for (const other of headings) other.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
    const text = (row) => row.cells[column].textContent;
    for (const row of [...body.rows].sort((a, b) => order(text(a), text(b), direction))) body.append(row);
  });
});
