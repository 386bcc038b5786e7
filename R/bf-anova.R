#' Bayes factors for an ANOVA
#'
#' Gives the ANOVA table of a between-subject, repeated-measures, mixed, blocked or nested design, with
#' the size of each effect and two Bayes factors for it: the BIC approximation, and the exact JZS factor of
#' BayesFactor and JASP. The verdict follows the exact one.
#'
#' @section The BIC factor:
#' H1 is the full model and H0 lacks the effect. `SS1` is the error sum of squares of the effect's
#' stratum, and `SS0 = SS1 + SS_effect`. Each has `BIC = N log(SS) + k log(N)`, which differs from
#' [stats::BIC()] by a constant, and `BF10 = exp((BIC0 - BIC1) / 2)`.
#'
#' `N` is the number of subjects, times `levels - 1` for each within-subject factor in the effect.
#' For one such factor this is the rule of Faulkenberry (2020). For several it is this package's
#' extension: it equals the ordinary BIC of orthonormal contrast scores. Like the F test, it assumes
#' sphericity, so the Greenhouse-Geisser epsilon is shown beside it (1 is perfect sphericity).
#'
#' In general `N` is the number of independent scores in the effect's stratum: its degrees of freedom,
#' and one more for the mean if it has no stratum above it. For the 24 plots of `npk` in 6 blocks, that is
#' 6 between the blocks and 18 within them.
#'
#' The BIC factor can be generous in small samples. Where the verdict rests on it, the printout says if it
#' exceeds the bound `1 / (-e p log(p))` of Sellke, Bayarri and Berger (2001).
#'
#' @section The JZS factor:
#' The mean is flat, and sigma has Jeffreys's prior. Each effect has a Cauchy prior on its orthonormal
#' contrasts, in units of sigma (Rouder et al., 2012). The terms that hold a covariate share one, with
#' Zellner's covariance. With repeated measures, every model has the subjects, and their interaction with each
#' within-subject effect but the highest (van den Bergh, Wagenmakers and Aust, 2023).
#'
#' So no error variance can be under that of the highest within-subject term. Where the data say otherwise,
#' JZS pools the two, and a note names the effects whose verdicts may hang on that.
#'
#' No random numbers are used. Balanced and one-way designs are integrated to seven digits. With unequal
#' groups or covariates, `error_jzs` bounds the relative error, and there is a warning if it passes 0.5%.
#'
#' JZS is `NA`, and the printout says why, if `Error()` holds blocks, plots or nested units; and for an
#' unbalanced design of over 1,000 columns. Blocks that are terms of the formula are fixed effects.
#'
#' @section Which models are compared:
#' | `across` | H1 | H0 |
#' |---|---|---|
#' | `"full"` | The full model | The full model less the effect |
#' | `"matched"` | The models with the effect, and no interaction that holds it | The same, less the effect |
#' | `"all"` | Every model with the effect | Every model without it |
#'
#' The last two are JASP's inclusion factors. They average over equally likely models, up to 20,000, in which
#' each interaction has its margins; [model_probs()] lists them. A model's BIC is the sum of its strata's.
#'
#' @section Blocks and nesting:
#' | Design | Formula |
#' |---|---|
#' | Randomised blocks | `y ~ block + a * b`; for one factor, also `y ~ a + Error(block)` |
#' | Incomplete or confounded blocks | `y ~ a * b * c + Error(block)` |
#' | Latin square | `y ~ row + column + a`, or `y ~ a + Error(row + column)` |
#' | Crossover | `y ~ period + drug + Error(subject)` |
#' | Split plot | `y ~ block + a * b + Error(block:a)`, or `y ~ a * b + Error(block / a / b)` |
#' | Split-split plot | `y ~ block + a * b * c + Error(block:a / b)`, or with `Error(block / a / b / c)` |
#' | Nested, with fixed levels | `y ~ a / b`, or `y ~ a + b %in% a` |
#' | Nested, with random levels | `y ~ a + Error(a:b)`, or `y ~ a + Error(school / class)` |
#' | A slope in each group | `y ~ a / x`, with `covariates = ~ x` |
#'
#' * An effect is tested in the finest stratum in which it varies. With incomplete blocks this is the
#'   intra-block analysis. A test between blocks of unequal size is approximate, and gets a warning.
#' * If two or more blocks in `Error(block)` each hold every treatment, they are read as subjects, and each
#'   effect has its own error term. [aov()] pools these, as `y ~ block + a * b` does.
#' * The labels of a nested factor may be unique, or reused in each nest.
#' * An interaction that is wholly confounded with earlier terms, or an effect whose stratum has no
#'   degrees of freedom for error, is left out and named.
#' * In unbalanced data, F differs from that of [aov()], which tests the terms in sequence.
#' * A factor that changes within the finest unit of `Error()` may be on subplots, be a forgotten
#'   within-subject factor, or show that IDs are reused. Unless the formula settles which, it is refused, with
#'   the `Error()` of each reading that these data allow.
#'
#' @section Finished fits:
#' The formula and data of a fit are analysed afresh. Wherever that changes an F, a message of class
#' `occam_message_fit_differs` gives both values and the reason, and stays as a note on the result.
#'
#' @section The data:
#' * Every variable is a factor, even if it is coded 1, 2, 3, unless it is among the `covariates`.
#'   In a finished `aov` fit, a number stays a covariate if it is transformed or has over ten values.
#' * Several rows in one cell of a subject are averaged.
#' * A subject who lacks a cell is left out, and named. If fewer than two would be left, the subjects are
#'   read as incomplete blocks.
#' * An `offset()` is subtracted from the response.
#' * A blank label is a missing value. See [occam-labels].
#' * Each subject needs an ID of their own. If IDs restart in each group, write
#'   `Error(group:id / time)`.
#' * Groups may differ in size, but an interaction must have no empty cell.
#'
#' @param formula A formula as for [aov()], or a finished fit from `aov()` or afex.
#'   * `y ~ a * b` is between subjects.
#'   * `y ~ group * time + Error(subject / time)` has repeated measures. With a bare
#'     `Error(subject)`, the within-subject factors are found from the data.
#'   * `y ~ a * b * c + Error(block)` has blocks, and `y ~ a / b` a nested factor.
#'   * `cbind(pre, post) ~ group` takes wide data, with a row for each subject.
#' @param data A data frame.
#' @param covariates Between-subject covariates: column names, or a formula such as `~ age`. They
#'   are centred. One that is not in the formula is added to it. Each is also crossed with the
#'   within-subject effects, unless it is nested in a factor or belongs to a finished fit.
#' @param within For wide data, a name for the within-subject factor; or for several factors their
#'   numbers of levels, as in `c(hand = 2, task = 3)`, with the last changing fastest.
#' @param type The type of sums of squares: 3, which tests each effect given all the others, with
#'   sum contrasts; or 2, which leaves out the interactions that contain it. An afex fit keeps its own.
#'   JZS does not depend on it.
#' @param method One or more of `"bic"`, `"jzs"`, and `"pearson"` for the exact factor under a Pearson type VI
#'   prior of shape -1/2. The first fills `bf10`, and the others add columns such as `bf10_jzs`.
#' @param prior_odds The prior odds of H1 to H0, a positive number.
#' @param scale The widths of the JZS priors: numbers named `fixed` (by default 1/2), `random` (1, for terms
#'   with subjects) and `covariates` (`sqrt(2) / 4`). A bare number is for the factors, or for the covariates
#'   if there is no factor.
#' @param across A string: `"full"`, `"matched"` or `"all"`. See below.
#' @return A [Bayes factor table][occam_bayes_factor] with a row for each effect. It also has `df1`,
#'   `df2`, `f`, `p`, `ss_effect`, `ss_error`, `error_term`, `epsilon`, and partial eta squared as
#'   `effect_size`. If an afex fit corrects its tests, for sphericity or for their number, `df1_corrected`,
#'   `df2_corrected` and `p_corrected` hold them, and `format()` reports those. The Bayes factors are not
#'   corrected.
#' @references
#' Faulkenberry, T. J. (2020). Estimating Bayes factors from minimal summary statistics in repeated
#' measures analysis of variance designs. *Advances in Methodology and Statistics*, 17, 1-17.
#'
#' Rouder, J. N., Morey, R. D., Speckman, P. L. and Province, J. M. (2012). Default Bayes factors for ANOVA
#' designs. *Journal of Mathematical Psychology*, 56, 356-374.
#'
#' Sellke, T., Bayarri, M. J. and Berger, J. O. (2001). Calibration of p values for testing precise
#' null hypotheses. *The American Statistician*, 55, 62-71.
#'
#' van den Bergh, D., Wagenmakers, E.-J. and Aust, F. (2023). Bayesian repeated-measures analysis of variance:
#' an updated methodology implemented in JASP. *Advances in Methods and Practices in Psychological Science*,
#' 6(2).
#' @seealso [bf_contrasts()] to compare levels, [show_steps()] for the working, [plot()][occam-plots] for the
#'   effect of the prior's scale, and [bf_from_f()] for published statistics.
#' @examples
#' bf_anova(score ~ treatment, treatments)
#' bf_anova(score ~ layout + Error(subject), desk_layouts)
#' bf_anova(yield ~ N * P * K + Error(block), npk)
#'
#' effects <- bf_anova(breaks ~ wool * tension, warpbreaks)
#' effects
#' format(effects)
#' model_probs(effects)
#' bf_anova(breaks ~ wool * tension, warpbreaks, across = "matched")
#' @export
bf_anova <- function(formula, data = NULL, covariates = NULL, within = NULL, type = 3,
                     method = c("bic", "jzs"), prior_odds = 1, scale = NULL,
                     across = c("full", "matched", "all")) {
  method <- check_choices(method, c("bic", "jzs", "pearson"))
  across <- check_choice(across, c("full", "matched", "all"))
  check_positive(prior_odds)
  covariates <- tryCatch(covariates, error = function(error) {
    refuse(
      "argument", "Write {.arg covariates} in quotes, or as a formula such as {.code ~ age}.",
      parent = error
    )
  })
  given <- if (inherits(formula, "afex_aov")) {
    check_no_model_arguments(data, NULL, if (!is.null(covariates)) list(covariates = covariates))
    afex_arguments(formula)
  } else if (inherits(formula, "aovlist") || class(formula)[1L] %in% c("aov", "maov", "lm")) {
    aov_arguments(formula, data, covariates)
  } else {
    list(formula = formula, data = data, covariates = covariates)
  }
  type <- check_type(if (missing(type)) given$type %||% type else type)

  fitted <- !inherits(formula, "formula")
  read <- function(formula) read_study(formula, given$data, given$covariates, within, given$extras, fitted)
  study <- c(read(given$formula), list(reread = read))
  analysis <- analyse_study(study, type)
  departure <- if (fitted) departure_note(formula, study, analysis, type)
  corrected <- corrected_tests(analysis$strata, given$correction, given$adjustment)
  columns <- with_f_test(c(strata_table(analysis$strata), corrected$columns))
  columns <- c(columns, partial_eta_squared(columns$f, columns$df1, columns$df2))
  exact <- anova_factors(analysis, columns$effect, method, across, scale)
  columns[names(exact$columns)] <- exact$columns
  about <- list(
    design = analysis$design, notes = c(study$notes, analysis$notes, departure, exact$notes),
    remarks = c(study_remarks(study), analysis$remarks, type_remark(type, exact, across)),
    corrections = corrected$about, prior = exact$prior, undefined = exact$undefined, pooling = exact$pooling,
    across = if (across != "full") across, effect_size = about_effect_size("eta"),
    analysis = anova_analysis(study, analysis$layout, exact$scales, across, isTRUE(given$sorted))
  )
  new_bayes_factor(columns, method, prior_odds, about, list(jzs = exact$log_bf10))
}

blocks_undefined <- "JZS is not defined for blocks, plots or nested units in `Error()`."

# What the F tests alone do not give: JZS, and with inclusion factors the BICs too.
anova_factors <- function(analysis, effects, method, across, scale) {
  layout <- analysis$layout
  scales <- jzs_scales(scale, layout %||% list(effects = matrix(FALSE, 0L, 0L)))
  if (across != "full" && "pearson" %in% method) {
    refuse("argument", "The Pearson factor is only for {.code across = \"full\"}.")
  }
  found <- if (is.null(layout)) {
    list(undefined = blocks_undefined)
  } else if (across != "full" || "jzs" %in% method) {
    effect_factors(layout, jzs_design(layout, analysis$model), across, scales)
  }
  if (across != "full" && !is.null(found$undefined)) {
    refuse("undefined", c(
      "Can't average over the models of this design.",
      x = "{found$undefined}", i = "Use {.code across = \"full\"}."
    ))
  }
  if (!is.null(found$undefined)) {
    columns <- if ("jzs" %in% method) list(error_jzs = rep(NA_real_, length(effects)))
    return(list(scales = scales, columns = columns, undefined = undefined_jzs(method, found$undefined)))
  }
  found <- lapply(found, `[`, effects)
  columns <- found[c(if (across != "full") c("bic0", "bic1"), if ("jzs" %in% method) "error_jzs")]
  if (!"jzs" %in% method) {
    return(list(scales = scales, columns = columns))
  }
  shifts <- pooling_shifts(analysis$strata, layout)
  list(
    scales = scales, columns = columns, log_bf10 = found$log_bf10, pooling = shifts,
    notes = c(jzs_error_caution(columns$error_jzs), pooled_errors_note(shifts, found$log_bf10)),
    prior = describe_jzs_prior(scales, layout)
  )
}

# What bf_contrasts(), model_probs() and the plots need. The formula's environment is not kept alive.
anova_analysis <- function(study, layout, scales, across, sorted) {
  structure(class = "occam_anova", list(
    study = study[!names(study) %in% c("reread", "formula")], layout = layout, scale = scales,
    across = across, units = nrow(layout$cells), unit = if (is.null(study$subject)) "row" else "subject",
    sorted = sorted, varied = if (!is.null(layout)) unique(effect_kinds(layout))
  ))
}

type_remark <- function(type, exact, across) {
  if (type == 2L && across == "full" && any(exact$columns$error_jzs > 0, na.rm = TRUE)) {
    "JZS tests each effect given all the others, as type III does."
  }
}

check_type <- function(type) {
  number <- if (length(type) == 1L) c(2L, 3L, 2L, 3L)[match(type, c("2", "3", "II", "III"))] else NA
  if (is.na(number)) refuse_argument("type", "2 or 3", type)
  number
}

study_remarks <- function(study) {
  coded <- if (length(study$coded) > 0L) {
    paste0("Took the numbers in ", enumerate(backtick(study$coded), Inf), " as levels of a factor.",
           " For a slope, use `covariates`.")
  }
  nested <- vapply(names(which(colSums(study$nests) > 0L)), function(name) {
    outer <- rownames(study$nests)[study$nests[, name]]
    if (name %in% study$covariates && !is.factor(study$variables[[name]])) {
      return(paste0(backtick(name), " has its own slope in each ", enumerate(backtick(outer)), "."))
    }
    units <- spaced_code(call("Error", join_terms(study$expressions[c(outer, name)], ":")))
    paste0(
      backtick(name), " is nested in ", enumerate(backtick(outer)), ", and its levels are taken as fixed.",
      if (is.null(study$subject)) paste0(" If they are a random sample, move it to ", backtick(units), ".")
    )
  }, "", USE.NAMES = FALSE)
  c(coded, nested)
}
