// A heading sorts its table: one way, the other way, then as printed. Rows in the foot, such as a total, stay there.
for (const table of document.querySelectorAll("table.sortable")) {
  const body = table.tBodies[0], printed = [...body.rows], headings = [...table.querySelectorAll("th[scope=col]")];
  const words = new Intl.Collator("en", { numeric: true });

  function keyOf(text, numeric) {
    if (/^\d\d? [A-Z][a-z]{2} \d{4}$/.test(text)) return Date.parse(text);
    const number = text.replaceAll(",", "").replace("−", "-").match(/-?\d+(\.\d+)?/);
    if (numeric && number) return Number(number[0]);
    return text === "" || text === "–" ? null : text;
  }

  headings.forEach((heading, column) => {
    const numeric = heading.classList.contains("r"), button = document.createElement("button");
    button.append(...heading.childNodes);
    heading.append(button);
    button.addEventListener("click", () => {
      const turns = numeric ? ["descending", "ascending"] : ["ascending", "descending"];
      const order = turns[turns.indexOf(heading.getAttribute("aria-sort")) + 1], sign = order === "ascending" ? 1 : -1;
      for (const each of headings) each.removeAttribute("aria-sort");
      if (!order) return body.append(...printed);
      heading.setAttribute("aria-sort", order);
      // Whichever the way, numbers come before words, and empty cells last.
      const rank = key => key === null ? 2 : typeof key === "string" ? 1 : 0;
      const keyed = printed.map(row => [keyOf(row.cells[column].textContent, numeric), row]);
      keyed.sort(([a], [b]) => rank(a) - rank(b) || sign * (rank(a) ? words.compare(a, b) : a - b));
      body.append(...keyed.map(([, row]) => row));
    });
  });
}
