// A chart's dates and values, under the pointer, a finger or the arrow keys. report/figures/readout.py writes them.
for (const svg of document.querySelectorAll("svg[data-readout]")) {
  const frame = svg.parentElement, figure = svg.closest("figure");
  const add = (parent, tag, text = "") => parent.appendChild(Object.assign(document.createElement(tag), { textContent: text }));
  const panels = JSON.parse(svg.dataset.readout).map(({ box, limits, steps, series }) => {
    let day = 0;
    const cursor = svg.appendChild(document.createElementNS(svg.namespaceURI, "line"));
    cursor.setAttribute("class", "cursor");
    cursor.setAttribute("y1", `${100 * box[1]}%`);
    cursor.setAttribute("y2", `${100 * box[3]}%`);
    const across = when => box[0] + (box[2] - box[0]) * (when - limits[0]) / (limits[1] - limits[0]);
    const days = steps.map(step => day += step);
    return { box, cursor, across, days, series: series.map(([name, texts]) => [name, texts.split("|")]) };
  });
  const days = [...new Set(panels.flatMap(panel => panel.days))].sort((a, b) => a - b);
  const least = (items, size) => items.reduce((best, item) => size(item) < size(best) ? item : best);
  const label = add(figure, "div");
  label.className = "readout";
  label.setAttribute("role", "status");
  let shown = null;

  function show(day, main = panels.find(panel => panel.days.includes(day))) {
    shown = day;
    label.replaceChildren();
    if (main) add(label, "strong", new Date(day * 864e5).toUTCString().slice(5, 16).replace(/^0/, ""));
    for (const { cursor, across, days, series } of panels) {
      const at = days.indexOf(day);
      cursor.classList.toggle("shown", at >= 0);
      if (at < 0) continue;
      for (const end of ["x1", "x2"]) cursor.setAttribute(end, `${100 * across(day)}%`);
      for (const [name, texts] of series) if (texts[at]) { add(label, "span", name); add(label, "b", texts[at]); }
    }
    if (!main) return;
    const x = () => svg.getBoundingClientRect().left + svg.clientWidth * main.across(day);
    const within = figure.getBoundingClientRect(), width = label.offsetWidth;
    if (x() < within.left || x() > within.right) frame.scrollLeft += x() - (within.left + within.right) / 2;
    const from = x() - within.left, beside = from > within.width / 2 ? from - width - 12 : from + 12;
    label.style.left = `${Math.max(0, Math.min(beside, within.width - width))}px`;
    label.style.top = `${svg.getBoundingClientRect().top - within.top}px`;
  }

  function point(event) {
    const { left, top, width, height } = svg.getBoundingClientRect();
    const x = (event.clientX - left) / width, y = (event.clientY - top) / height;
    const away = ({ box }) => Math.max(box[0] - x, x - box[2], 0) + Math.max(box[1] - y, y - box[3], 0);
    const nearest = least(panels, away), sharing = panels.filter(panel => away(panel) === away(nearest));
    show(least(sharing.flatMap(panel => panel.days), day => Math.abs(nearest.across(day) - x)), nearest);
  }

  svg.addEventListener("pointerdown", point);
  svg.addEventListener("pointermove", point);
  svg.addEventListener("pointerleave", event => { if (event.pointerType === "mouse") show(null); });
  svg.addEventListener("pointercancel", () => show(null));
  frame.addEventListener("blur", () => show(null));
  frame.addEventListener("keydown", event => {
    const step = { ArrowLeft: -1, ArrowRight: 1, PageUp: -21, PageDown: 21, Home: -Infinity, End: Infinity }[event.key];
    if (event.key === "Escape") show(null);
    if (!step || event.altKey || event.metaKey || (shown === null && event.key.startsWith("Page"))) return;
    event.preventDefault();
    const from = shown === null ? days.length : days.indexOf(shown);
    show(days[Math.max(0, Math.min(from + step, days.length - 1))]);
  });
  frame.tabIndex = 0;
  if (!figure.querySelector(".how")) add(figure, "p", "Point, touch or use the arrow keys to read a day’s values.").className = "note how";
}
