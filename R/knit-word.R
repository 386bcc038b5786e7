# Tables for Word, in the styles that pandoc gives its own, and in type small enough to fit the page.

# In points: the narrowest usual width of text, the padding of a cell, and the usual size of type.
word_page <- list(width = 430, padding = 8, type = 12)

table_word <- function(table, labels) {
  # A character is about 0.58 of the type's size wide. Names may wrap, and numbers may not.
  ems <- 0.58 * pmin(column_widths(table), 32L) + 0.3
  size <- max(floor(2 * (word_page$width - word_page$padding * length(table)) / sum(ems)) / 2, 6)
  font <- if (size < word_page$type) sprintf("<w:rPr><w:sz w:val=\"%d\"/></w:rPr>", 2 * size) else ""
  twips <- round(20 * (ems * min(size, word_page$type) + word_page$padding))
  cells <- Map(function(text, width, left) {
    # All but the last row keep to the page of the next.
    keep <- rep(c("<w:keepNext/>", ""), c(length(text) - 1L, 1L))
    paste0(
      "<w:tc><w:tcPr><w:tcW w:w=\"", width, "\" w:type=\"dxa\"/></w:tcPr><w:p><w:pPr>",
      "<w:pStyle w:val=\"Compact\"/>", keep, "<w:jc w:val=\"", if (left) "left" else "right", "\"/></w:pPr>",
      "<w:r>", font, "<w:t xml:space=\"preserve\">", escape_characters(text, xml_escapes),
      "</w:t></w:r></w:p></w:tc>"
    )
  }, Map(c, names(table), table), twips, seq_along(table) <= labels)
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

xml_escapes <- c("&" = "&amp;", "<" = "&lt;", ">" = "&gt;")
