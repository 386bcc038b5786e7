some_draws <- c(1, 1500, 4000)

test_that("a Gaussian group's likelihood is multivariate normal, with shared effects as drawn", {
  d <- transform(grouped_rows(), w = rep(1:3, 16))
  fit <- seeded_fit(y ~ x + (x | g) + (1 | inner) + (1 | item), d, weights = w)
  draws <- as.data.frame(fit)
  found <- integrated_draws(fit, d$g)
  for (s in some_draws) {
    sds <- draws$sd_g[s, ]
    covariance <- outer(sds, sds) * (diag(2) + draws$`cor_g[Intercept,x]`[s] * (1 - diag(2)))
    expected <- sapply(split(d, d$g), function(own) {
      z <- cbind(1, own$x)
      mean <- z %*% c(draws$`(Intercept)`[s], draws$x[s]) + draws$r_item[s, own$item, 1]
      inner <- draws$sd_inner[s]^2 * outer(own$inner, own$inner, "==")
      log_mvn(own$y - mean, diag(draws$sigma[s]^2 / own$w) + z %*% covariance %*% t(z) + inner)
    })
    expect_close(found[s, ], expected)
  }
  note <- "effects of `g` and `inner` integrated out, given the shared effects of `item`"
  expect_match(score_waic(fit, groups = g)$notes, note, all = FALSE)
})

test_that("nested counts are integrated as by nested quadrature", {
  d <- grouped_rows(5)
  fit <- seeded_fit(k ~ x + (1 | g) + (1 | inner), d, poisson)
  draws <- as.data.frame(fit)
  found <- integrated_draws(fit, d$g)
  z <- seq(-7, 7, 0.02)
  for (s in some_draws) {
    shifts <- outer(draws$sd_g[s] * z, draws$sd_inner[s] * z, "+")
    inner <- function(own) {
      etas <- draws$`(Intercept)`[s] + draws$x[s] * own$x
      Reduce(`*`, Map(function(k, eta) dpois(k, exp(eta + shifts)), own$k, etas)) %*% dnorm(z) * 0.02
    }
    own <- d[d$g == 2, ]
    expected <- log(sum(Reduce(`*`, lapply(split(own, own$inner), inner)) * dnorm(z)) * 0.02)
    expect_lt(abs(found[s, 2] - expected), 0.005)
  }
})

test_that("leaving out groups or rows equals refitting without them", {
  d <- grouped_rows()
  d$y[5] <- 8
  fit <- seeded_fit(y ~ x + (x | g), d)
  withr::local_seed(1)
  by_group <- score_loo(fit, groups = g)
  for (other in list(score_loo(fit, groups = g, refit = "all"), score_kfold(fit, groups = g))) {
    expect_lt(abs(by_group$estimate - other$estimate), 4 * sqrt(by_group$mcse^2 + other$mcse^2))
  }
  by_row <- score_loo(fit)
  expect_true(5 %in% by_row$integrated)
  expect_close(by_row$pointwise, score_loo(fit, refit = "all")$pointwise, 0.02)
})

test_that("a row that is alone in its group is integrated, and not refitted", {
  fit <- seeded_fit(k ~ x + (1 | g), grouped_rows(60, 1), poisson)
  loo <- score_loo(fit)
  expect_setequal(loo$integrated, 1:60)
  expect_lt(length(loo$refitted), 3)
  expect_lt(abs(loo$estimate - score_loo(fit, groups = g)$estimate), 0.3)
})

test_that("DIC by group is at the mean of the parameters that are left", {
  d <- grouped_rows()
  fit <- seeded_fit(y ~ (1 | g), d)
  deviance <- function(theta) {
    -2 * log_mvn(d$y - theta[1], theta[2]^2 * diag(48) + theta[3]^2 * outer(d$g, d$g, "=="))
  }
  draws <- as.matrix(fit)[, 1:3]
  dic <- score_dic(fit, groups = g)
  expect_close(c(dic$dbar, dic$dhat), c(mean(apply(draws, 1, deviance)), deviance(colMeans(draws))))
  expect_length(dic$pointwise, 8)
  expect_identical(dic$df, 3L)
  others <- sapply(1:20, function(k) score_dic(seeded_fit(y ~ (1 | g), d, seed = k), groups = g)$estimate)
  expect_close(dic$mcse / sd(others), 1, 0.5)
})

test_that("new rows are scored given a known group, or as a new one", {
  d <- grouped_rows()
  fit <- seeded_fit(y ~ (1 | g), d)
  draws <- as.data.frame(fit)
  withr::local_seed(1)
  found <- score_deviance(fit, newdata = data.frame(g = c(3, 99, 99), y = c(0.5, 0, 3)))$pointwise
  total <- sqrt(draws$sigma^2 + drop(draws$sd_g)^2)
  densities <- cbind(
    dnorm(0.5, draws$`(Intercept)` + draws$r_g[, 3, 1], draws$sigma), dnorm(0, draws$`(Intercept)`, total),
    dnorm(3, draws$`(Intercept)`, total)
  )
  expect_close(found, -2 * log(colMeans(densities)), 0.02)
})

test_that("effects that are crossed within a group go to k-fold", {
  d <- transform(grouped_rows(6, 4), lab = (g - 1) %/% 2)
  d$item <- paste(d$lab, d$item %% 2)
  fit <- seeded_fit(y ~ (1 | g) + (1 | item), d, priors = alist(c(Intercept, sigma, sd) ~ dnorm(0, 1)))
  for (score in c(score_dic, score_waic, score_loo)) {
    expect_refusal(score(fit, d, groups = lab), "unsupported", "score_kfold")
  }
  withr::local_seed(1)
  folds <- score_kfold(fit, data = d, groups = lab)
  rest <- seeded_fit(formula(fit), d[d$lab != 1, ], priors = alist(c(Intercept, sigma, sd) ~ dnorm(0, 1)))
  expect_lt(abs(folds$pointwise[2] - score_evidence(fit)$estimate + score_evidence(rest)$estimate), 0.3)
})

test_that("every score says which question it answers, and the two are never compared", {
  d <- grouped_rows()
  fit <- seeded_fit(y ~ x + (1 | g), d)
  withr::local_seed(1)
  for (score in c(score_dic, score_waic, score_loo, score_kfold)) {
    expect_match(score(fit)$notes, "new row of a known group", all = FALSE)
    expect_match(score(fit, groups = g)$notes, "whole new group", all = FALSE)
  }
  expect_refusal(compare_fits(score_dic(fit), score_dic(fit, groups = g)), "groups", "different units")
  expect_refusal(score_deviance(fit, average = FALSE), "argument", "mode")
  table <- quietly(compare_fits(y ~ x, y ~ x + (1 | g), data = d, by = "waic", groups = g))
  expect_lt(abs(table$waic[table$model == "y ~ x + (1 | g)"] - score_waic(fit, groups = g)$estimate), 1)
})

test_that("new rows given their groups are not compared with new groups whole", {
  needs("lme4")
  d <- grouped_rows()
  ours <- score_deviance(seeded_fit(y ~ (1 | g), d[d$g > 2, ]), newdata = d[d$g <= 2, ])
  theirs <- score_deviance(lme4::lmer(y ~ (1 | g), d[d$g > 2, ], REML = FALSE), newdata = d[d$g <= 2, ])
  expect_refusal(compare_fits(ours, theirs), "measure", "given its group effects")
})

test_that("every column of a comparison by group is by group, and a note names what stays as drawn", {
  d <- grouped_rows()
  fit <- seeded_fit(y ~ x + (1 | g), d)
  table <- compare_fits(fit, criteria = c("deviance", "dic"), by = "dic", groups = ~g)
  expect_close(table$deviance, score_waic(fit, groups = g)$deviance)
  expect_identical(table$df, 4)
  few <- d[d$g > 1 | d$item == 1, ]
  notes <- score_dic(seeded_fit(y ~ x + (1 | g), few), few, groups = item)$notes
  expect_match(notes, "new group, given the shared effects of `g`", all = FALSE)
})

test_that("a group's own parameter that is not integrated out leaves no DIC or WAIC by group", {
  d <- transform(grouped_rows(), half = (item > 3) + 1)
  line <- function(...) c(alist(y ~ dnorm(mu, 1), s ~ dexp(1)), eval(substitute(alist(...))))
  models <- list(
    y ~ factor(g), line(mu <- s + 1.6 * z[g], z[g] ~ dnorm(0, 1)), line(mu <- a[g], a[g] ~ dlaplace(0, s)),
    line(mu <- a[g], a[g] ~ dgamma(2, s))
  )
  for (model in models) {
    fit <- quietly(seeded_fit(model, d))
    for (score in c(score_dic, score_waic)) {
      expect_refusal(score(fit, d, groups = g), "unsupported", "would have its own .*score_kfold")
    }
  }
  cells <- seeded_fit(line(mu <- a[g, half], matrix[8, 2]:a ~ dnorm(0, s)), d)
  expect_refusal(score_dic(cells, d, groups = paste(g, half)), "unsupported", "would have its own `a")
  expect_match(score_dic(cells, d, groups = g)$notes, "effects of `a` integrated out", all = FALSE)
})
