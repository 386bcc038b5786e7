# Subjects in groups of unequal size, each with every within-subject cell.
random_study <- function(between, within, seed) {
  withr::local_seed(seed)
  groups <- expand.grid(c(list(all = 1), lapply(between, function(n) letters[seq_len(n)])))
  subjects <- groups[rep(seq_len(nrow(groups)), sample(6:12, nrow(groups), TRUE)), , drop = FALSE]
  subjects$id <- factor(seq_len(nrow(subjects)))
  subjects$age <- rnorm(nrow(subjects), 40, 9)
  subjects$centred <- subjects$age - mean(subjects$age)
  d <- merge(subjects, expand.grid(c(list(one = 1), lapply(within, function(n) LETTERS[seq_len(n)]))))
  d$y <- rnorm(nrow(d), as.integer(d$id) / 20, 1 + seq_len(nrow(d)) / nrow(d)) + d$age / 20
  d
}

study_formula <- function(between, within) {
  error <- if (length(within) > 0) "Error(id)"
  reformulate(c(paste(names(c(between, within)), collapse = " * "), error), "y")
}

designs <- list(
  list(between = c(g = 3)), list(between = c(g = 2, h = 3, j = 2)),
  list(within = c(a = 4)), list(within = c(a = 2, b = 3, c = 3)),
  list(between = c(g = 3), within = c(a = 3)), list(between = c(g = 2, h = 3), within = c(a = 3, b = 2))
)

evidence <- function(x) {
  key <- vapply(strsplit(x$effect, ":"), function(parts) paste(sort(parts), collapse = ":"), "")
  as.data.frame(x)[order(key), c("n", "df1", "df2", "f", "log_bf10", "epsilon")]
}

test_that("the course's examples hold to every digit", {
  one_way <- bf_anova(score ~ treatment, treatments)
  expect_digits(
    unlist(one_way[c("ss_effect", "ss_error", "f", "n", "k0", "k1", "bic0", "bic1", "bf10", "p_h1")]),
    c(
      "32.667",
      "21.000",
      "7.0000",
      "12",
      "1",
      "3",
      "50.27841157",
      "43.98898920",
      "23.21297018",
      ".95869982"
    )
  )
  expect_digits(bf_anova(score ~ treatment, treatments, method = "pearson")$bf10, "4.739132")

  repeated <- bf_anova(score ~ layout + Error(subject / layout), desk_layouts)
  expect_close(
    unlist(repeated[c("ss_effect", "ss_error", "df1", "df2", "f", "n")]),
    c(8, 22, 2, 6, 12 / 11, 8)
  )
  expect_digits(
    unlist(repeated[c("bic0", "bic1", "bf01", "p_h0")]),
    c("29.28902060", "30.96666425", "2.31363951", ".69821702")
  )
  expect_digits(bf_anova(breaks ~ wool * tension, warpbreaks)$bf01[3], ".701322089")

  skip_if_not_installed("afex")
  utils::data("obk.long", package = "afex", envir = environment())
  mixed <- quietly(bf_anova(value ~ treatment * phase + Error(id / phase), obk.long))
  expect_identical(mixed$n, c(16, 32, 32))
  expect_digits(mixed$bf01[c(1, 3)], c(".8265641", ".06172277"))
})

test_that("F, df and epsilon equal afex's for every kind of design", {
  skip_if_not_installed("afex")
  allow_partial_matching()
  for (k in seq_along(designs)) {
    between <- designs[[k]]$between
    within <- designs[[k]]$within
    d <- random_study(between, within, k)
    for (type in 2:3) {
      for (adjusted in c(FALSE, TRUE)) {
        theirs <- suppressMessages(afex::aov_ez(
          "id", "y", d, names(between), names(within), if (adjusted) "centred",
          type = type, factorize = FALSE
        ))
        table <- anova(theirs, correction = "none")
        ours <- bf_anova(study_formula(between, within), d, if (adjusted) "age", type = type)
        sorted <- function(x) lapply(strsplit(sub("centred", "age", x), ":"), sort)
        rows <- match(sorted(rownames(table)), sorted(ours$effect))
        expect_setequal(rows, seq_len(nrow(ours)))
        expect_close(as.list(ours[rows, c("df1", "df2", "f", "p")]), as.list(table[c(1, 2, 4, 6)]))
        corrected <- suppressWarnings(anova(theirs, correction = "GG"))
        expect_close(replace(ours$epsilon, is.na(ours$epsilon), 1)[rows], corrected[[1]] / table[[1]])
        expect_close(sort(bf_anova(theirs)$log_bf10), sort(ours$log_bf10))
      }
    }
  }
})

test_that("row order, level order, units and options change nothing", {
  for (k in seq_along(designs)) {
    between <- designs[[k]]$between
    within <- designs[[k]]$within
    d <- random_study(between, within, k)
    expected <- evidence(bf_anova(study_formula(between, within), d))
    withr::local_seed(k)
    d <- transform(d[sample(nrow(d)), ], y = 1e6 - 250 * y)
    for (name in c("id", names(c(between, within)))) {
      d[[name]] <- factor(d[[name]], sample(levels(d[[name]])))
    }
    withr::with_options(list(contrasts = c("contr.SAS", "contr.poly")), {
      expect_close(evidence(bf_anova(study_formula(rev(between), rev(within)), d)), expected)
    })
  }
})

test_that("the factor is the ordinary BIC's, on the data or on contrast scores", {
  d <- random_study(c(g = 3, h = 2), NULL, 1)
  expected <- (BIC(lm(y ~ g + h, d)) - BIC(lm(y ~ g * h, d))) / 2
  expect_close(bf_anova(y ~ g * h, d)$log_bf10[3], expected)

  d <- random_study(NULL, c(a = 3, b = 4), 2)
  scores <- matrix(d$y, ncol = 12) %*% kronecker(contr.poly(4), contr.poly(3))
  expected <- (BIC(lm(c(scores) ~ 0)) - BIC(lm(c(scores) ~ factor(col(scores))))) / 2
  expect_close(bf_anova(y ~ a * b + Error(id), d)$log_bf10[3], expected)
})

test_that("terms left out of the formula go to error, as in aov()", {
  allow_partial_matching()
  d <- transform(expand.grid(a = gl(3, 1), b = gl(2, 1), id = gl(8, 1)), g = gl(2, 24), y = sin(1:48)^3)
  fit <- aov(y ~ g + a + b + Error(id / (a * b)), d)
  expected <- unlist(lapply(summary(fit), function(stratum) na.omit(stratum[[1]]$`F value`)))
  expect_close(bf_anova(fit)$f, expected)
  square <- aov(decrease ~ factor(rowpos) + factor(colpos) + treatment, OrchardSprays)
  expect_close(bf_anova(square)$f, anova(square)$`F value`[1:3])
})

test_that("the NIST ANOVAs have their certified digits", {
  for (name in c("SiRstv", "AtmWtAg", paste0("SmLs0", 1:9))) {
    found <- unlist(bf_anova(y ~ group, nist_data(name))[c("ss_error", "f")])
    certified <- c(nist_value(name, "rss"), nist_value(name, "F"))
    expect_lt(max(abs(found / certified - 1)), if (name >= "SmLs07") 1e-4 else 1e-9, label = name)
  }
})

test_that("groups and subjects are factors however they are coded", {
  skip_if_not_installed("haven")
  allow_partial_matching()
  labelled <- function(x) haven::labelled(as.double(x), c(first = 1))
  for (code in list(as.integer, as.double, as.character, labelled)) {
    groups <- transform(treatments, treatment = code(treatment))
    expect_digits(bf_anova(score ~ treatment, groups)$bf10, "23.21297")
    desks <- transform(desk_layouts, subject = code(subject), layout = code(layout))
    expect_digits(bf_anova(score ~ layout + Error(subject / layout), desks)$f, "1.0909")
  }
  desks <- data.frame(data.matrix(desk_layouts))
  from_fit <- expect_announcement(bf_anova(aov(score ~ layout + Error(subject / layout), desks)), "coded")
  expect_digits(from_fit$f, "1.0909")
  expect_output(print(from_fit), "Took the numbers in `layout` as levels")
  blank <- rbind(transform(treatments, treatment = as.character(treatment)), list("", 3), list("", NA))
  expect_digits(bf_anova(score ~ treatment, blank)$bf10, "23.21297")
})

test_that("wide data give what long data give", {
  d <- random_study(c(g = 3), c(b = 3, a = 2), 1)
  wide <- data.frame(d[!duplicated(d$id), c("g", "age")], y = matrix(d$y, ncol = 6))
  expected <- evidence(bf_anova(y ~ g * a * b + Error(id), d, ~age))
  formula <- cbind(y.1, y.2, y.3, y.4, y.5, y.6) ~ g
  expect_close(evidence(bf_anova(formula, wide, ~age, within = c(a = 2, b = 3))), expected)
  expect_refusal(bf_anova(formula, wide, within = c(a = 2, b = 2)), "argument", "6 columns")

  desks <- setNames(as.data.frame(matrix(desk_layouts$score, 4, byrow = TRUE)), paste0("layout", 1:3))
  formula <- cbind(layout1, layout2, layout3) ~ 1
  found <- bf_anova(formula, rbind(desks, c(1, NA, 2)))
  expect_identical(found$effect, "layout")
  expect_digits(found$bf01, "2.31363951")
  expect_output(print(found), "row 5, where `layout2` is missing")
  expect_digits(bf_anova(as.matrix(desks) ~ 1, within = "desk")$bf01, "2.31363951")
  expect_refusal(bf_anova(formula, transform(desks, layout2 = factor(paste0(layout2, ",5")))), "text")
})

test_that("finished fits give what their formulas give", {
  allow_partial_matching()
  expect_close(
    evidence(quietly(bf_anova(aov(log(mpg) ~ cyl * am + wt, mtcars, subset = hp > 60)))),
    evidence(bf_anova(log(mpg) ~ cyl * am, mtcars[mtcars$hp > 60, ], "wt"))
  )
  d <- desk_layouts
  fit <- aov(score ~ layout + Error(subject / layout), d)
  expect_digits(bf_anova(fit)$bf01, "2.31363951")
  d$score <- rev(d$score)
  expect_refusal(bf_anova(fit), "changed_data")
  expect_digits(bf_anova(fit, desk_layouts)$bf01, "2.31363951")
  expect_refusal(bf_anova(aov(mpg ~ cyl, mtcars, weights = wt)), "unsupported")
})

test_that("IDs reused across groups are refused, with a way out that works", {
  d <- transform(expand.grid(time = 1:2, id = 1:3, group = c("a", "b")), y = sin(1:12))
  expect_refusal(
    bf_anova(y ~ group * time + Error(id / time), d), "subject_ids", "Error\\(group:id / time\\)"
  )
  expect_close(
    evidence(bf_anova(y ~ group * time + Error(group:id / time), d)),
    evidence(bf_anova(y ~ group * time + Error(id), transform(d, id = paste(group, id))))
  )
  expect_refusal(
    bf_anova(y ~ group * time + Error(id), transform(d, id = rep(c(1:3, 3:5), each = 2))),
    "subject_ids"
  )
})

test_that("unbalanced cells give one answer in either order of terms", {
  d <- data.frame(A = rep(1:2, each = 4), B = c(1, 1, 1, 2, 1, 2, 2, 2), y = c(1, 2, 3, 6, 2, 5, 6, 7))
  expect_digits(bf_anova(y ~ A * B, d)$bf10[1], ".353553")
  expect_digits(bf_anova(y ~ B * A, d)$bf10[2], ".353553")
})

test_that("a subject who lacks a cell is left out and named", {
  formula <- score ~ layout + Error(subject)
  expected <- evidence(bf_anova(formula, desk_layouts[-(4:6), ]))
  lacking <- list(
    desk_layouts[-5, ],
    with_value(desk_layouts, "score", 5, NA),
    desk_layouts[c(1:4, 4, 6:12), ]
  )
  for (d in lacking) {
    expect_close(
      evidence(expect_announcement(bf_anova(formula, d), "incomplete_subjects", "\"2\"")),
      expected
    )
  }
})

test_that("designs that can't be analysed are refused by name", {
  cut <- warpbreaks[warpbreaks$wool == "A" | warpbreaks$tension != "M", ]
  expect_refusal(
    bf_anova(breaks ~ wool * tension, cut), "empty_cell", "`wool` = \"B\" and `tension` = \"M\""
  )
  expect_refusal(bf_anova(breaks ~ wool, warpbreaks[1:9, ]), "one_level", "`wool`")
  expect_refusal(bf_anova(score ~ layout * subject, desk_layouts), "no_error_df", "`layout` and `subject`")
  expect_refusal(bf_anova(score ~ layout + Error(subject), desk_layouts[1:3, ]), "no_error_df", "1 subject")
  expect_refusal(bf_anova(as.integer(treatment) / 10 ~ treatment, treatments), "no_error_variance")
  expect_refusal(bf_anova(mpg ~ cyl + wt, mtcars), "design", "covariates")
  expect_refusal(bf_anova(breaks ~ wool:tension, warpbreaks), "formula", "without `tension`")
  expect_refusal(bf_anova(breaks ~ 1, warpbreaks), "formula")
  expect_refusal(bf_anova(breaks ~ 0 + wool, warpbreaks), "formula")
  expect_refusal(bf_anova(wool ~ tension, warpbreaks), "response")
  expect_refusal(bf_anova(breaks ~ wool, warpbreaks, type = 1), "argument")
  expect_refusal(bf_anova(score ~ layout + (1 | subject), desk_layouts), "formula", "Error")
  expect_refusal(bf_anova(score ~ layout + Error(subjet), desk_layouts), "unknown_name", "`subject`")
  changing <- transform(desk_layouts, age = 1:12, g = gl(2, 6))
  expect_refusal(bf_anova(score ~ layout + Error(subject), changing, "age"), "design", "covariate")
  expect_refusal(bf_anova(score ~ g + Error(subject / g), changing), "design", "no subject has two")
})

test_that("an ANOVA prints and formats clearly", {
  expect_snapshot({
    bf_anova(score ~ treatment, treatments)
    bf_anova(score ~ layout + Error(subject), desk_layouts)
    bf_anova(uptake ~ Type * conc + Error(Plant / conc), CO2, method = "pearson", prior_odds = 0.25)
    writeLines(format(bf_anova(breaks ~ wool * tension, warpbreaks)[2:3, ]))
  })
})

test_that("fits keep their transformed covariates, and say where their F would differ", {
  skip_if_not_installed("afex")
  allow_partial_matching()
  scaled <- aov(mpg ~ factor(am) + scale(gear), mtcars)
  found <- expect_announcement(bf_anova(scaled), "sequential")
  expect_identical(found$effect, c("factor(am)", "scale(gear)"))
  expect_close(found$f, drop1(scaled, test = "F")$`F value`[-1])

  d <- random_study(c(g = 2), c(a = 2, b = 3), 1)
  expect_announcement(bf_anova(aov(y ~ a * b + Error(id), d)), "strata")
  logged <- suppressWarnings(suppressMessages(
    afex::aov_car(y ~ g + log(age) + Error(id / (a * b)), d, factorize = FALSE)
  ))
  expect_close(expect_announcement(bf_anova(logged), "centred")$f[1:2], logged$anova_table$F[1:2])
})
