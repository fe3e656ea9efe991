"use strict";
{
  const byText = new Intl.Collator("en", { numeric: true }).compare;
  const valueOf = (cell) =>
    cell.className === "n" ? parseFloat(cell.textContent.replaceAll("−", "-").replaceAll(",", "")) : cell.textContent;

  const sortBy = (heading) => {
    const table = heading.closest("table");
    const direction = heading.ariaSort === "ascending" ? -1 : 1;
    for (const other of table.tHead.rows[0].cells) other.ariaSort = null;
    heading.ariaSort = direction > 0 ? "ascending" : "descending";
    const rows = Array.from(table.tBodies[0].rows, (row) => [valueOf(row.cells[heading.cellIndex]), row]);
    rows.sort(([a], [b]) => {
      // Missing values stay last in both directions.
      if (Number.isNaN(a) || Number.isNaN(b)) return Number.isNaN(a) - Number.isNaN(b);
      return direction * (typeof a === "number" && typeof b === "number" ? a - b : byText(a, b));
    });
    table.tBodies[0].replaceChildren(...rows.map(([, row]) => row));
    table.parentElement.scrollTop = 0;
  };

  for (const heading of document.querySelectorAll("table.sortable th")) {
    const button = document.createElement("button");
    button.append(...heading.childNodes);
    heading.append(button);
    heading.addEventListener("click", () => sortBy(heading));
  }

  // On a phone the first column stays in view and carries the row's other names.
  for (const table of document.querySelectorAll("table[data-names]")) {
    for (const row of table.rows) {
      const others = Array.from(row.cells).slice(1, table.dataset.names);
      row.cells[0].dataset.more = others.map((cell) => cell.textContent).join(" · ").replaceAll("(", "\u200b(");
      for (const cell of others) cell.classList.add("spare");
    }
  }

  // A narrow column may then break Bagging(J48) before the bracket, and not inside a word.
  for (const cell of document.querySelectorAll(".sortable td:first-child, .verdict tbody th")) {
    const [first, ...rest] = cell.textContent.split(/(?=\()/);
    if (rest.length) cell.replaceChildren(first, ...rest.flatMap((text) => [document.createElement("wbr"), text]));
  }

  for (const button of document.querySelectorAll(".rows button")) {
    button.hidden = false;
    button.addEventListener("click", () => {
      const whole = !button.parentElement.nextElementSibling.classList.toggle("tall");
      button.textContent = whole ? "Show fewer" : "Show all";
      button.previousElementSibling.hidden = whole;
    });
  }

  // A browser would break --out after a hyphen, so each word of a command is a box of its own.
  const keepWordsWhole = (block) => {
    const box = (word) => Object.assign(document.createElement("span"), { textContent: word });
    block.replaceChildren(...block.textContent.split(/(\S+)/).map((text, n) => (n % 2 ? box(text) : text)));
  };

  // The address holds the score, the cell and the place: #score=auc_macro&dataset=iris&at=cells.
  const address = () => new URLSearchParams(location.hash.slice(1));
  const placeIn = (fields) => fields.get("at") ?? (fields.has("dataset") ? "cells" : fields.keys().next().value);
  const views = Array.from(document.querySelectorAll(".view"));

  const show = () => {
    const fields = address();
    const asked = fields.get("score");
    const score = views.some((view) => view.dataset.score === asked) ? asked : views[0]?.dataset.score;
    for (const view of views) view.hidden = view.dataset.score !== score;
    for (const button of document.querySelectorAll(".switch button")) button.ariaPressed = button.value === score;
    document.dispatchEvent(new CustomEvent("address", { detail: fields }));
    document.querySelectorAll("pre code:not(:has(span))").forEach(keepWordsWhole);
  };
  const scrollToPlace = (place) => {
    const element = place && document.getElementById(place);
    if (element?.tagName === "DETAILS") element.open = true;
    if (element) element.scrollIntoView();
  };
  const go = (changes) => {
    const fields = new URLSearchParams(Array.from(address()).filter(([name, value]) => value && name !== "at"));
    for (const [name, value] of changes) fields.set(name, value);
    if (`#${fields}` !== location.hash) history.pushState("seen", "", `#${fields}`);
    show();
  };
  // After Back or a reload the browser itself returns to where the reader was.
  const arrive = () => {
    show();
    if (history.state) return;
    history.replaceState("seen", "");
    scrollToPlace(placeIn(address()));
  };

  document.addEventListener("choose", ({ detail }) => go(detail));
  document.addEventListener("click", (event) => {
    const button = event.target.closest(".switch button");
    const link = event.target.closest("a[href^='#']");
    if (button) {
      const top = button.getBoundingClientRect().top;
      go([["score", button.value], ["at", button.closest("section[id]").id]]);
      scrollBy(0, button.getBoundingClientRect().top - top);
    } else if (link && !(event.ctrlKey || event.metaKey || event.shiftKey || event.altKey)) {
      event.preventDefault();
      const fields = new URLSearchParams(link.hash.slice(1));
      go(link.hash.includes("=") ? fields : [["at", placeIn(fields)]]);
      scrollToPlace(placeIn(fields));
    }
  });
  addEventListener("popstate", arrive);
  arrive();

  let opened = [];
  addEventListener("beforeprint", () => {
    opened = document.querySelectorAll("details:not([open])");
    opened.forEach((details) => (details.open = true));
  });
  addEventListener("afterprint", () => opened.forEach((details) => (details.open = false)));
}
