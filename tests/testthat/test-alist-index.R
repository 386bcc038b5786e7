test_that("a prior and the model agree on a parameter's index", {
  refused <- function(pattern, ...) expect_refusal(fit_class("mu a b", ...), "model", pattern)
  refused("uses it as one number.*Write `a\\[g\\]`", mu <- a, a[g] ~ dnorm(0, 5))
  refused("uses it as one number", mu <- a, a[1] ~ dnorm(0, 5))
  refused("no index.*Write `a\\[g\\] ~ dnorm\\(0, 5\\)`", mu <- a[g], a ~ dnorm(0, 5))
  refused("index is `h`, but the model uses `a\\[g\\]`", mu <- a[g], a[h] ~ dnorm(0, 5))
  refused("`a\\[g\\]` and `a\\[h\\]`.*no index", mu <- a[g] + a[h], a[g] ~ dnorm(0, 5))
  refused("single elements", mu <- a[1], a[g] ~ dnorm(0, 5))
  refused("index is `g == 1`", mu <- a[g], a[g == 1] ~ dnorm(0, 5))
  refused("`a\\[1\\]` has no prior", mu <- a[g], a[2:3] ~ dnorm(0, 5))
  refused("no such element", mu <- a[g], a[1:4] ~ dnorm(0, 5))
  refused("no such element", mu <- a[f], a["none"] ~ dnorm(0, 5))
  refused("two priors", mu <- a[g], a[g] ~ dnorm(0, 5), a[1] ~ dnorm(0, 1))
  refused("no value for each row", mu <- a["low"], a ~ dnorm(0, 5))
  refused("one index", mu <- a[g, h], a[g] ~ dnorm(0, 5))

  fits <- list(
    fit_class("mu a b", mu <- a[g], a[g] ~ dnorm(0, 5)),
    fit_class("mu a b", mu <- a[g], a[j] ~ dnorm(0, 5)),
    fit_class("mu a b", mu <- a[factor(g)], a[g] ~ dnorm(0, 5)),
    fit_class("mu a b", mu <- a[id], id <- factor(g), a[id] ~ dnorm(0, 5)),
    fit_class("mu a b", mu <- a[g], a ~ dnorm(0, 5), start = list(a = rep(0, 3)))
  )
  for (fit in fits) {
    a <- match(c("a[1]", "a[2]", "a[3]"), names(coef(fit)))
    expect_mode(fit, sum(dnorm(y, p[a][g], p[-a], TRUE)) - sum(p[a]^2) / 50 - p[-a])
  }
})

test_that("a prior may be for some elements, by number or by level", {
  fits <- list(
    fit_class("mu a b", mu <- a[f], a["mid"] ~ dnorm(9, 1), a[c("low", "high")] ~ dnorm(0, 1)),
    fit_class("mu a b", mu <- a[f], a[1:2] ~ dnorm(c(0, 9), 1), a[3] ~ dnorm(0, 1))
  )
  for (fit in fits) {
    expect_mode(fit, sum(dnorm(y, p[-1][f], p[1], TRUE)) - sum((p[-1] - c(0, 9, 0))^2) / 2 - p[1])
  }
})

test_that("an index is categories or whole numbers from 1, and its gaps are named", {
  by <- function(index, ...) {
    fit_class("mu a b", mu <- a[i], a[i] ~ dnorm(0, 5), data = transform(class_data, i = index), ...)
  }
  for (index in with(class_data, list(male, x, male == 1, g + 1989))) {
    expect_refusal(by(index), "model", "factor\\(i\\)")
  }
  gapped <- expect_announcement(by(c(1, 2, 5)[class_data$g]), "unused", "`a\\[3\\]` and `a\\[4\\]`")
  expect_close(coef(gapped)[-(4:5)], coef(by(class_data$g)))
  expect_announcement(by(factor(class_data$g, 1:4)), "unused", "`a\\[4\\]`")
  expect_announcement(fit_class("mu", mu <- a + b[1] * x + b[3] * z), "unused", "`b\\[2\\]`")
})
