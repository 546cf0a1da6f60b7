// The layout of a statement or a booklet. The problems follow these definitions.

#let rule = 0.5pt + luma(150)
#let tint = luma(240)
#let chinese-fonts = (
  "Noto Serif CJK SC", "Source Han Serif SC", "Songti SC", "SimSun",
  "Noto Sans CJK SC", "Source Han Sans SC", "WenQuanYi Micro Hei", "WenQuanYi Zen Hei",
)

// Shrinks what is wider than the page, so that nothing is clipped.
#let fit(body) = layout(size => {
  let width = measure(body).width
  if width <= size.width { return body }
  scale(size.width / width * 100%, reflow: true, box(width: width, body))
})

#let booklet(title, language, has-cover, body) = {
  set document(title: title)
  // Chinese text needs the wide quotation marks and dashes of a Chinese font.
  let latin = "Libertinus Serif"
  if language == "zh" { latin = (name: latin, covers: "latin-in-cjk") }
  set text(font: (latin, ..chinese-fonts), size: 11pt, lang: language)
  show math.equation: set text(font: ("New Computer Modern Math", ..chinese-fonts))
  show raw: set text(font: ("DejaVu Sans Mono", ..chinese-fonts), size: 9.5pt)
  show raw.where(block: true): block.with(width: 100%, inset: 6pt, fill: tint)
  set par(justify: true, leading: 0.7em)
  set page(paper: "a4", margin: (x: 20mm, y: 22mm), footer: context {
    if has-cover and here().page() == 1 { return }
    set text(size: 9pt, fill: luma(90))
    title + h(1fr) + counter(page).display("1 / 1", both: true)
  })
  show heading.where(level: 1): it => align(center, text(size: 20pt, it))
  show heading.where(level: 2): set text(size: 13pt)
  show heading.where(level: 2): set block(above: 1.4em, below: 0.8em)
  show link: underline
  set table(stroke: rule, inset: (x: 8pt, y: 6pt), fill: (_, y) => if y == 0 { tint })
  show table: set par(justify: false)
  body
}

#let cover(title, subtitles, limits) = {
  set align(center)
  v(1fr)
  par(justify: false, text(size: 30pt, weight: "bold", title))
  for line in subtitles { par(text(size: 15pt, line)) }
  v(3em)
  limits
  v(2fr)
}

#let labelled(pairs) = pairs.map(((name, value)) => box(name + strong(value))).join(h(2em, weak: true))

#let problem(label, title, limits) = {
  pagebreak(weak: true)
  counter(footnote).update(0)
  heading(level: 1, if label == none { title } else { label + ". " + title })
  if limits.len() > 0 { align(center, labelled(limits)) }
  line(length: 100%, stroke: rule)
}

#let credits(pairs) = if pairs.len() > 0 {
  block(above: 1.6em, text(size: 9pt, fill: luma(90), labelled(pairs)))
}

// A table of a few columns wraps its text. One of many is made smaller.
#let data(alignments, ..cells) = {
  show table.cell.where(y: 0): strong
  let body = table(columns: alignments.len(), align: alignments, ..cells)
  if alignments.len() > 5 { fit(body) } else { body }
}

#let formula(body) = block(width: 100%, align(center, fit(body)))

#let boxed(body) = box(stroke: 0.5pt, inset: (x: 3pt), outset: (y: 4pt), $body$)

#let boldupright(body) = math.bold(math.upright(body))

// A line is never broken, since it would then be copied as two. The type is made smaller instead.
#let verbatim(content) = layout(size => {
  let width = measure(raw(content)).width
  let factor = if width > size.width { 0.99 * (size.width / width) } else { 1 }
  show raw: set text(size: 9.5pt * factor)
  set par(justify: false, leading: 0.55em)
  raw(content)
})

// The input and the output are not side by side, since some viewers would copy across both.
#let sample(name, content) = block(breakable: content.split("\n").len() > 40, below: 0.7em, table(
  columns: 1fr, strong(name), verbatim(content),
))

#let dialogue(judge, program, turns) = table(
  columns: (1fr, 1fr),
  table.header(strong(judge), strong(program)),
  ..turns.map(((column, said)) => {
    if column == none { return table.cell(colspan: 2, align: center, emph(said)) }
    if column == 0 { (verbatim(said), []) } else { ([], verbatim(said)) }
  }).flatten(),
)

#let boards(all) = for (caption, rows) in all {
  let tiles = grid(
    columns: rows.first().map(_ => 1.7em), rows: 1.7em, align: center + horizon, stroke: 0.5pt,
    fill: (x, y) => if rows.at(y).at(x) != "" { tint },
    ..rows.flatten(),
  )
  box(stack(spacing: 0.4em, tiles, text(size: 9pt, caption)))
  h(1.6em)
}
