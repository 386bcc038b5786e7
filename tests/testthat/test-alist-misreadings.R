test_that("what R would compute as something else is refused", {
  refused <- function(term, pattern, ...) {
    line <- call("<-", quote(mu), call("+", quote(a), call("*", quote(b), substitute(term))))
    expect_refusal(do.call(fit_class, list("mu", line, ...)), "model", pattern)
  }
  refused(male:hit, "interaction")
  refused(x + (1 | g), "a\\[group\\]")
  refused(x > 0 && z > 0, "Use `&`")
  refused(max(x - 1, 0), "pmax")
  refused(f == "Low", '"low", "mid" and "high"')
  refused(x[g], "write `x`")
  refused(x[j], "write `x`", workspace = list(j = 3))
})

test_that("their sound relatives are computed as R does", {
  data <- c(class_data, list(previous = c(60, 1:59), heights = c(5, 1, 2)))
  terms <- alist(
    x / max(x, na.rm = TRUE), x / max(x, z), male | hit, f != "low", x[previous], heights[g], x - x[1],
    x - mean(x[male == 1]), sapply(x, function(u) max(u, 0))
  )
  for (term in terms) {
    fit <- do.call(fit_class, list("mu", bquote(mu <- a + b * .(term)), data = data))
    expect_identical(coef(fit), coef(fit_class("", data = replace(data, "x", list(eval(term, data))))))
  }
})
