# Reports for Word: Markdown, but for tables, whose type must fit the page, and headings, which must stay with
# them. Both take the styles that pandoc gives its own.

word_markup <- function() {
  markup <- markdown_markup()
  markup$heading <- function(text) {
    runs <- word_runs(gsub("`", "", text, fixed = TRUE), c("<w:b/>", character(length(text) - 1L)))
    lines <- paste(runs, collapse = "<w:r><w:br/></w:r>")
    raw_block(word_paragraph(lines, "BodyText", "<w:keepNext/>"), "openxml")
  }
  markup$table <- function(table, labels) raw_block(table_word(table, labels), "openxml")
  # Aligned equations would be a matrix, which can't wrap and which LibreOffice garbles.
  markup$equations <- function(left, right) {
    named <- nzchar(left)
    paste0("$", left[named][cumsum(named)], "= ", right, "$", collapse = "\\\n")
  }
  markup
}

word_runs <- function(text, font) {
  text <- escape_characters(text, c("&" = "&amp;", "<" = "&lt;", ">" = "&gt;"))
  sprintf("<w:r><w:rPr>%s</w:rPr><w:t xml:space=\"preserve\">%s</w:t></w:r>", font, text)
}

word_paragraph <- function(runs, style, properties) {
  sprintf("<w:p><w:pPr><w:pStyle w:val=\"%s\"/>%s</w:pPr>%s</w:p>", style, properties, runs)
}

# In points: the usual width of the text, the padding of a cell, and the usual size of type.
word_page <- list(width = 460, padding = 7, type = 12)

# The width that a column needs, in ems of a wide typeface. Its title and long names may wrap.
column_ems <- function(title, cells) {
  text <- c(strsplit(title, " (?![^(]*[)])", perl = TRUE)[[1L]], cells)
  narrow <- nchar(gsub("[^-.,:|() fijlrtI]", "", text))
  wide <- nchar(gsub("[^<>+~^%mwMW]", "", text))
  min(max(0.66 * text_width(text) - 0.25 * narrow + 0.25 * wide) + 0.1, 22)
}

table_word <- function(table, labels) {
  ems <- mapply(column_ems, names(table), table)
  size <- max(floor(2 * (word_page$width - word_page$padding * length(table)) / sum(ems)) / 2, 6)
  font <- if (size < word_page$type) sprintf("<w:sz w:val=\"%d\"/>", 2 * size) else ""
  twips <- round(20 * (ems * min(size, word_page$type) + word_page$padding))
  # A short table keeps to one page.
  keep <- c(rep(if (nrow(table) <= 20L) "<w:keepNext/>" else "", nrow(table)), "")
  cells <- Map(function(text, width, side) {
    properties <- sprintf("%s<w:jc w:val=\"%s\"/><w:rPr>%s</w:rPr>", keep, side, font)
    paragraphs <- word_paragraph(word_runs(text, font), "Compact", properties)
    sprintf("<w:tc><w:tcPr><w:tcW w:w=\"%d\" w:type=\"dxa\"/></w:tcPr>%s</w:tc>", width, paragraphs)
  }, Map(c, names(table), table), twips, ifelse(seq_along(table) <= labels, "left", "right"))
  header <- c("<w:trPr><w:tblHeader/></w:trPr>", character(nrow(table)))
  margins <- sprintf("<w:%s w:w=\"%d\" w:type=\"dxa\"/>", c("left", "right"), 10 * word_page$padding)
  rules <- sprintf("<w:%s w:val=\"single\" w:sz=\"6\"/>", c("top", "bottom"))
  paste(c(
    "<w:tbl><w:tblPr><w:tblStyle w:val=\"Table\"/><w:tblW w:w=\"0\" w:type=\"auto\"/>",
    "<w:tblBorders>", rules, "</w:tblBorders><w:tblCellMar>", margins, "</w:tblCellMar>",
    "<w:tblLook w:val=\"0020\" w:firstRow=\"1\"/></w:tblPr>",
    "<w:tblGrid>", sprintf("<w:gridCol w:w=\"%d\"/>", twips), "</w:tblGrid>",
    paste0("<w:tr>", header, do.call(paste0, unname(cells)), "</w:tr>"), "</w:tbl>"
  ), collapse = "\n")
}
