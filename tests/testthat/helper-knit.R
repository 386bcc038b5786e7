# knitr's output for some `chunks`, each followed at once by the line "After.". `to` is pandoc's format.
knit_chunks <- function(chunks, to = "html", options = "echo = FALSE", envir = parent.frame()) {
  before <- knitr::opts_knit$get()
  withr::defer(knitr::opts_knit$restore(before))
  knitr::opts_knit$set(rmarkdown.pandoc.to = to)
  text <- paste0("```{r, ", options, "}\n", chunks, "\n```\nAfter.\n")
  knitr::knit(text = text, quiet = TRUE, envir = envir)
}

times_in <- function(text, phrase) {
  sum(gregexpr(phrase, gsub("\\s+", " ", paste(text, collapse = " ")), fixed = TRUE)[[1]] > 0)
}
