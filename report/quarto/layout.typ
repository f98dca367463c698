// The PDF's layout. render.py fills in the two names between dollar signs.
// Users' text arrives as JSON strings, so it is never read as Typst.
#let data = json("$data$")
#let masthead = data.masthead
#let accent = rgb(masthead.style.accent)
#let (ink, grey, light, tint, alert) = ("#1f2933", "#5b6773", "#dfe3e8", "#f3f5f7", "#a84300").map(rgb)
#let (year, month, day) = masthead.date.split("-").map(int)

#let shortened(words, most) = {
  let letters = words.clusters()
  if letters.len() > most { letters.slice(0, most - 1).join() + "…" } else { words }
}
#let stamp = if masthead.stamp != "" {
  box(fill: alert, inset: (x: 5pt), outset: (y: 3pt), text(white, weight: "bold", tracking: 0.6pt, masthead.stamp))
}

#set document(
  title: masthead.title + ": " + masthead.subject + ", " + masthead.date,
  author: if masthead.style.organisation == "" { () } else { masthead.style.organisation },
  date: datetime(year: year, month: month, day: day),
)
#set text(font: ("Source Sans Pro", "DejaVu Sans"), size: 10.5pt, fill: ink, lang: "en", region: "GB")
#set par(leading: 0.66em, spacing: 1.15em)
#set page(
  paper: if masthead.style.paper == "letter" { "us-letter" } else { "a4" },
  margin: (x: if masthead.style.paper == "letter" { 0.9in } else { 0.784in }, top: 22mm, bottom: 20mm),
  header: context {
    set text(8.5pt, grey)
    if here().page() > 1 [#shortened(masthead.title, 45) · #shortened(masthead.subject, 30) · #masthead.dateline]
    h(1fr)
    stamp
  },
  footer: context {
    set text(8.5pt, grey)
    shortened(masthead.style.organisation, 90)
    h(1fr)
    counter(page).display("1 / 1", both: true)
  },
)
#show heading: set text(accent)
#let is-part(heading) = heading.has("label") and str(heading.label).starts-with("part-")
#show heading.where(level: 1): it => if is-part(it) {
  block(width: 100%, above: 28pt, below: 9pt, sticky: true, fill: accent, inset: 9pt, text(17pt, white, it.body))
} else {
  block(
    width: 100%, above: 28pt, below: 11pt, sticky: true, stroke: (top: 0.7pt + accent), inset: (top: 8pt),
    text(15pt, it.body),
  )
}
// The words under a part's heading stay with its first chapter.
#let part-opening(body) = block(sticky: true, below: 0pt, body)
#show heading.where(level: 2): set text(11.5pt)
#show heading.where(level: 2): set block(above: 18pt, below: 9pt)
#show raw: set text(font: ("Source Sans Pro", "DejaVu Sans"), size: 1.25em)
#show link: set text(accent)
// An archival PDF may hold no character that its fonts lack.
#show: body => data.stand_ins.pairs().fold(body, (inner, (char, stand-in)) => { show char: stand-in; inner })
#show regex("\\b[pe]-(value|process)|\\bk = \\d+"): box
#show terms: it => block(breakable: it.children.len() > 20, sticky: true, text(9pt, grid(
  columns: (38mm, 1fr), inset: (y: 4pt), stroke: (bottom: 0.4pt + light),
  ..it.children.map(item => (strong(item.term), item.description)).flatten(),
)))
#let horizontalrule = line(length: 100%, stroke: 0.5pt + light)

#let caption(part) = if part.caption != "" {
  block(sticky: true, below: 5pt, text(9.5pt, weight: "bold", {
    if part.label != "" { text(accent, part.label) + h(0.7em) }
    part.caption
  }))
}
#let note(part) = if part.note != "" { block(above: 6pt, text(8.5pt, grey, part.note)) }
#let named(part, breakable, body) = [#block(width: 100%, above: 16pt, below: 16pt, breakable: breakable, body)#label(part.name)]

#let chart(part) = named(part, false, {
  caption(part)
  block(above: 0pt, image(part.name + ".svg", width: 100%, alt: part.alt))
  note(part)
})

// The lines through and under the text say it too, for whoever cannot see the colours.
#let marked(mark, words) = if mark == "same" or words == "" { words } else if mark == "old" {
  text(alert, strike(words)) + h(0.2em, weak: true)
} else {
  text(rgb("#005a8d"), underline(offset: 0.2em, words))
}
#let cells-of(row) = if row.old.len() > 0 {
  row.old.zip(row.cells).map(((old, new)) => if old == new { new } else {
    marked("old", old) + if old != "" and new != "" { linebreak() } + marked("new", new)
  })
} else if row.strong { row.cells.map(words => text(weight: "bold", words)) } else { row.cells }

#let data-table(part) = named(part, part.rows.len() > 20, {
  let aligns = part.align.clusters()
  let heads = if part.groups.len() > 0 { 2 } else { 1 }
  let rule = 0.6pt + accent
  let bold(words) = text(weight: "bold", words)
  let indent(x) = if x > 0 and aligns.at(x - 1) == "r" and aligns.at(x) != "r" { 10pt } else { 0pt }
  let laid-out(columns) = table(
    columns: columns,
    inset: (x, y) => (left: 4pt + indent(x), right: 4pt, y: 3.6pt),
    align: (x, y) => (if aligns.at(x) == "r" { right } else { left }) + (if y < heads { bottom } else { top }),
    stroke: (x, y) => if y >= heads { (bottom: 0.4pt + light) },
    fill: (x, y) => if y >= heads and part.rows.at(y - heads).strong { tint },
    table.header(
      table.hline(stroke: rule),
      ..part.groups.map(((words, span)) => table.cell(
        colspan: span, align: center, inset: (x: 4pt, y: 0pt),
        block(width: 100%, inset: (y: 3.6pt), stroke: if words != "" { (bottom: 0.4pt + grey) }, bold(words)),
      )),
      ..part.header.map(bold),
      table.hline(stroke: rule),
    ),
    ..part.rows.map(cells-of).flatten(),
  )
  caption(part)
  set text(if aligns.len() > 9 { 8.5pt } else { 9pt })
  set par(leading: 0.45em)
  // Each column gets its widest cell or header word; what is left goes to wrapping text, or is shared out.
  block(above: 0pt, layout(space => {
    let needs = range(aligns.len()).map(x => {
      let cells = part.rows.map(row => (row.cells.at(x), row.old.at(x, default: ""))).flatten().sorted(key: cell => cell.len()).rev()
      let texts = cells.slice(0, calc.min(3, cells.len())) + part.header.at(x).split(" ")
      calc.max(..texts.map(words => measure(bold(words)).width)) + 8.5pt + indent(x)
    })
    let spare = (space.width - needs.sum()) / needs.len()
    laid-out(if aligns.contains("w") and spare < 0pt {
      aligns.zip(needs).map(((align, need)) => if align == "w" { 1fr } else { need })
    } else {
      needs.map(need => if spare >= 0pt { need + spare } else { need * (space.width / needs.sum()) })
    })
  }))
  note(part)
})

#let on-page-one = state("on-page-one", false)
#let lead(part) = context block(below: 12pt, sticky: true, if on-page-one.get() {
  text(13.5pt, accent, weight: "bold", part.text)
} else {
  text(11.5pt, accent, part.text)
})

#let notice(part) = block(
  width: 100%, fill: rgb("#fdf3ea"), stroke: (left: 2.5pt + alert), inset: (x: 9pt, y: 7pt), breakable: false,
  stack(spacing: 0.75em, ..part.lines),
)

#let facts(part) = grid(
  columns: (30mm, 1fr), row-gutter: 1.15em,
  ..part.facts.map(((label, words)) => (text(accent, weight: "bold", label), words)).flatten(),
)

// A long sum of money is set smaller, so that it fits its card.
#let card-size(part) = calc.min(23pt, 260pt / calc.max(1, ..part.cards.map(card => card.value.clusters().len())))

#let cards(part) = grid(
  columns: (1fr,) * part.cards.len(), column-gutter: 8pt, fill: tint, inset: 9pt, stroke: (top: 1.5pt + accent),
  ..part.cards.map(card => stack(
    spacing: 7.5pt,
    text(9.5pt, weight: "bold", card.label),
    pad(y: 2pt, text(card-size(part), accent, weight: "bold", card.value)),
    ..if part.cards.any(each => each.amount != "") { (text(11pt, accent, weight: "bold", card.amount + sym.space.nobreak),) },
    ..card.lines.map(line => text(9pt, line)),
  )),
)

#let marked-text(part) = text(9.5pt, grid(
  columns: (32mm, 1fr), column-gutter: 6pt, row-gutter: 1em,
  ..part.lines.enumerate().map(((at, (label, spans))) => {
    let words = grid.cell.with(breakable: false, spans.map(span => marked(span.mark, span.text)).join())
    let repeated = at > 0 and part.lines.at(at - 1).first() == label
    if label == "" { words(colspan: 2) } else { (grid.cell(breakable: false, if not repeated { strong(label) }), words()) }
  }).flatten(),
))

#let folded(part) = block(spacing: 0.8em)[#strong(part.title) #h(0.4em) #text(grey, part.summary)]

#let part(index) = {
  let found = data.parts.at(index)
  let kinds = (
    chart: chart, table: data-table, lead: lead, notice: notice, facts: facts, cards: cards,
    markedtext: marked-text, folded: folded,
  )
  kinds.at(found.kind)(found)
}

#let banner = block(width: 100%, below: 16pt, inset: (bottom: 10pt), stroke: (bottom: 2pt + accent), grid(
  columns: (1fr, auto), column-gutter: 12pt, align: bottom,
  stack(
    spacing: 10pt,
    ..if masthead.style.organisation != "" { (text(10.5pt, grey, masthead.style.organisation),) },
    text(if masthead.title.len() > 45 { 16pt } else { 23pt }, accent, weight: "bold", masthead.title),
    text(11pt)[#strong(masthead.subject) · #masthead.dateline],
  ),
  if data.logo != none { box(width: 42mm, align(right, image(data.logo, height: 14mm, fit: "contain", alt: "Logo"))) },
))

// On a day with much to say, a page that must stay one page is set a little smaller.
#let sheet(body) = {
  layout(space => {
    set text(10pt)
    let widened(factor) = block(width: space.width / factor, body)
    let fits(factor) = measure(widened(factor)).height * factor <= space.height
    let factor = range(100, 50, step: -3).map(size => size / 100).find(fits)
    if factor == none { body } else { scale(factor * 100%, reflow: true, widened(factor)) }
  })
  pagebreak(weak: true)
}

#let page-one(body) = {
  on-page-one.update(true)
  place(hide(heading(outlined: false, bookmarked: true)[Summary]))
  sheet(banner + body + on-page-one.update(false))
}

#let contents() = {
  show outline.entry: set block(above: 0.75em)
  show outline.entry: it => {
    show link: set text(ink)
    if is-part(it.element) { block(above: 1.1em, text(accent, weight: "bold", it.element.body)) } else { it }
  }
  block(below: 9pt, text(15pt, accent, weight: "bold")[Contents])
  outline(title: none, depth: 1)
}

$body$

#if masthead.style.disclaimer != "" {
  block(width: 100%, above: 18pt, inset: (top: 7pt), stroke: (top: 0.5pt + light), text(8.5pt, grey, masthead.style.disclaimer))
}
