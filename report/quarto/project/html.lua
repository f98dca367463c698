-- Writes the first document as HTML on the way to Typst. A second run of Quarto would cost as much again.
function Pandoc(documents)
  local _, next_at = documents.blocks:find_if(function(block) return block.text == "// next document" end)
  local blocks = documents.blocks:filter(function(block, at)
    return at < (next_at or math.huge) and not (block.t == "Div" and block.classes:includes("hidden"))
  end)
  local page = pandoc.write(pandoc.Pandoc(blocks), "html", {
    template = pandoc.template.get("page.html"),
    table_of_contents = true,
    toc_depth = 1,
    html_math_method = "mathml",
    wrap_text = "none",
  })
  assert(assert(io.open("report.html", "w")):write(page)):close()
end
