-- Quarto starts while the charts are still being drawn. Typst needs them, so the conversion ends only when they exist.
function Pandoc()
  for _ = 1, 6000 do
    if io.open("charts.ready") then return end
    os.execute("sleep 0.02")
  end
  error("the charts were never drawn")
end
