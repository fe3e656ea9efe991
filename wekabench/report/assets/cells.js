"use strict";
{
  const data = JSON.parse(document.getElementById("cell-data").textContent);
  const labelsOf = new Map(data.labels);
  const selects = Array.from(document.querySelectorAll("#cells select"));
  const DASHES = ["none", "6 3", "1.5 3", "8 3 1.5 3"];

  // Children that are strings become text nodes, so a name is never markup.
  const maker = (namespace) => (tag, attributes, ...children) => {
    const element = document.createElementNS(namespace, tag);
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    for (const child of children.flat(2)) element.append(child);
    return element;
  };
  const html = maker(document.documentElement.namespaceURI);
  const svg = maker(new DOMParser().parseFromString("<svg>", "text/html").body.firstChild.namespaceURI);

  const unpack = (text, width) => {
    const bytes = Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
    return Array.from({ length: bytes.length / width }, (_, n) => bytes.subarray(n * width, (n + 1) * width));
  };
  const place = (x, y) => `${x},${255 - y}`;
  const stroke = (n) => ({
    stroke: data.palette[n % data.palette.length],
    "stroke-dasharray": DASHES[Math.floor(n / data.palette.length) % DASHES.length],
  });

  const plot = (title, [across, up], ends, marks) =>
    html("figure", {}, html("h4", {}, title),
      svg("svg", { viewBox: "-46 -10 320 308", role: "img", "aria-label": title },
        svg("path", { class: "frame", d: "M0 0H255V255H0ZM0 127.5H255M127.5 0V255" }),
        ends.map((end, n) => [
          svg("text", { x: 255 * n, y: 271, "text-anchor": n ? "end" : "start" }, end),
          svg("text", { x: -6, y: 255 - 246 * n, "text-anchor": "end" }, end),
        ]),
        svg("text", { x: 127, y: 288, "text-anchor": "middle" }, across),
        svg("text", { transform: "translate(-22 127) rotate(-90)", "text-anchor": "middle" }, up),
        marks));
  const diagonal = () => svg("path", { class: "frame", d: "M0 255L255 0" });

  const table = (title, heads, rows, kind = "") =>
    html("div", { class: "part" }, html("h4", {}, title),
      html("div", { class: "scroll", tabindex: 0 },
        html("table", { class: kind },
          html("thead", {}, html("tr", {}, heads.map((head, n) => html("th", n ? { class: "n" } : {}, head)))),
          html("tbody", {}, rows.map((cells) => html("tr", {}, cells))))));
  const number = (text, attributes = {}) => html("td", { class: "n", ...attributes }, String(text));

  const confusion = ({ confusion: [places, counts], support }, labels) => {
    const size = labels.length;
    if (size > data.mostClasses) {
      const rows = places.map((at, n) => [
        html("td", {}, `${labels[Math.floor(at / size)]} → ${labels[at % size]}`), number(counts[n]),
      ]);
      return table("Commonest mistakes", ["Actual → predicted", "Rows"], rows);
    }
    const found = new Map(places.map((at, n) => [at, counts[n]]));
    const numbered = labels.join("").length > (innerWidth < 640 ? 20 : 36);
    const rows = labels.map((label, row) => [
      html("th", { scope: "row" }, numbered ? `${row + 1}. ${label}` : label),
      labels.map((_, column) => {
        const count = found.get(row * size + column);
        if (!count) return number(0, { class: "n zero" });
        const shade = Math.round(15 + (85 * count) / support[row]);
        return number(count, { class: `n ${row === column ? "better" : "worse"}`, style: `--shade:${shade}%` });
      }),
    ]);
    const heads = labels.map((label, n) => (numbered ? String(n + 1) : label));
    return table("Confusion matrix", ["Actual ↓ predicted →", ...heads], rows, "matrix");
  };

  const classification = (cell, labels) => {
    const curves = cell.curves.map(([label, text], n) => ({ label, n, points: unpack(text, 3) }));
    const lines = (path) =>
      curves.map(({ label, n, points }) =>
        svg("polyline", { ...stroke(n), points: path(points).join(" ") }, svg("title", {}, labels[label])));
    const roc = lines((points) => points.map(([fpr, tpr]) => place(fpr, tpr)));
    // Weka's area is that under the steps.
    const steps = lines((points) =>
      points.flatMap(([, tpr, precision], n) => [place(points[Math.max(n - 1, 0)][1], precision), place(tpr, precision)]));
    const key = curves.map(({ label, n }) =>
      html("li", {}, svg("svg", { viewBox: "0 0 24 8" }, svg("polyline", { ...stroke(n), points: "0,4 24,4" })), labels[label]));
    const rows = cell.classes.map((scores, label) => [
      html("th", { scope: "row" }, labels[label]),
      number(cell.support[label]),
      scores.map((score) => number(score === null ? "–" : (score / 1000).toFixed(3).replace("-", "−"))),
    ]);
    return [
      plot("ROC curves", ["False positive rate", "True positive rate"], ["0", "1"], [diagonal(), roc]),
      plot("Precision-recall curves", ["Recall", "Precision"], ["0", "1"], steps),
      html("ul", { class: "key" }, html("li", {}, html("b", {}, "Class")), key),
      confusion(cell, labels),
      table("Scores by class", ["Class", "Rows", ...data.columns], rows),
    ];
  };

  const regression = (cell) => {
    const dots = unpack(cell.scatter, 2).map(([x, y]) => svg("circle", { cx: x, cy: 255 - y, r: 2.5 }));
    return plot("Predicted against actual", ["Actual", "Predicted"], cell.range, [diagonal(), dots]);
  };

  const ROLES = ["dataset", "classifier", "ensemble"];
  const fieldsOf = (cell) => ROLES.map((role, n) => [role, cell.names[n]]);
  // The grid need not be full, so each list holds only what goes with the choices before it.
  const sharing = (names, depth) =>
    data.cells.filter((cell) => cell.names.slice(0, depth).every((name, n) => name === names[n]));
  const nearest = (names) =>
    names.reduce((cells, name, n) => {
      const kept = cells.filter((cell) => cell.names[n] === name);
      return kept.length ? kept : cells;
    }, data.cells)[0];

  const show = (cell, missing) => {
    selects.forEach((select, n) => {
      const names = new Set(sharing(cell.names, n).map((other) => other.names[n]));
      select.replaceChildren(...Array.from(names, (name) => new Option(name, name)));
      select.value = cell.names[n];
    });
    const [dataset, classifier, ensemble] = cell.names;
    const facts = (cell.facts ?? []).map(([name, value]) => html("div", {}, html("dt", {}, name), html("dd", {}, value)));
    const parts = cell.classes ? classification(cell, labelsOf.get(dataset)) : cell.scatter ? regression(cell) : [];
    document.getElementById("cell").replaceChildren(
      missing ? html("p", { class: "warning" }, "The address names a cell that this study lacks. This is the nearest.") : "",
      html("h3", {}, `${ensemble === "none" ? classifier : `${ensemble} of ${classifier}`} on ${dataset}`),
      cell.warning ? html("p", { class: "warning" }, cell.warning) : "",
      html("dl", {}, facts),
      html("div", { class: "parts" }, parts),
      html("pre", {}, html("code", {}, cell.spec)),
    );
  };

  for (const select of selects) {
    select.addEventListener("change", () => {
      const cell = nearest(selects.map(({ value }) => value));
      document.dispatchEvent(new CustomEvent("choose", { detail: fieldsOf(cell) }));
    });
  }
  for (const link of document.querySelectorAll("[data-cell]")) {
    const score = ["score", link.closest(".view").dataset.score];
    link.href = `#${new URLSearchParams([score, ...fieldsOf(data.cells[link.dataset.cell])])}`;
  }
  document.addEventListener("address", ({ detail: fields }) => {
    const names = ROLES.map((role) => fields.get(role));
    const cell = fields.has("dataset") ? nearest(names) : (data.cells.find(({ facts }) => facts) ?? data.cells[0]);
    show(cell, names.some((name, n) => name !== null && name !== cell.names[n]));
  });
}
