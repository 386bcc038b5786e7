# Installs what is missing, and runs the README's example.
source("tools/setup.R")
install_occam()

readme <- readLines("README.md")
fences <- grep("^```", readme)
example <- readme[seq(fences[1L] + 1L, fences[2L] - 1L)]
source(exprs = parse(text = example), echo = TRUE, max.deparse.length = Inf)
