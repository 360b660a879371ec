// Sorts a table by the column whose heading is pressed. A cell's `data-key` stands for its text.
import { recall, remember } from "../shell/address.js";
import { addHtml, findAll, naturalOrder } from "../shell/dom.js";

/**
 * @param {HTMLTableElement} table
 * @param {HTMLTableCellElement} heading
 * @param {boolean} isRising
 */
function sortBy(table, heading, isRising) {
  for (const other of findAll("[aria-sort]", table)) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", isRising ? "ascending" : "descending");

  const [body] = table.tBodies;
  const rows = [...body.rows].map((row) => {
    const cell = row.cells[heading.cellIndex];
    return { row, key: cell.dataset.key ?? cell.textContent ?? "" };
  });
  rows.sort((a, b) => naturalOrder.compare(a.key, b.key) * (isRising ? 1 : -1));
  body.replaceChildren();
  for (const { row } of rows) body.append(row);
}

export function startSorting() {
  for (const heading of findAll("table.sortable thead th")) {
    const table = heading.closest("table");
    if (!table || !(heading instanceof HTMLTableCellElement)) continue;
    const label = heading.textContent ?? "";
    heading.replaceChildren();
    const name = `sort-${table.closest("section")?.id}`;
    const [column, order] = recall(name)?.split("-") ?? [];
    if (column === label) sortBy(table, heading, order === "up");
    addHtml(heading, "button", { title: `Sort by ${label}` }, label).addEventListener("click", () => {
      // Numbers start with the greatest, and all else with the least.
      const last = heading.getAttribute("aria-sort");
      const isRising = last ? last === "descending" : !heading.classList.contains("number");
      sortBy(table, heading, isRising);
      remember(name, `${label}-${isRising ? "up" : "down"}`);
    });
  }
}
