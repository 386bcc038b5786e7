#' Bayes factors for an ANOVA
#'
#' Gives the ANOVA table of a between-subject, repeated-measures, mixed, blocked or nested design, with
#' a Bayes factor and a posterior probability for each effect.
#'
#' @section The rule:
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
#' The BIC factor can be generous in small samples. The printout says when it exceeds the bound
#' `1 / (-e p log(p))` of Sellke, Bayarri and Berger (2001). `method = "pearson"` is more cautious.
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
#' @param method A string: `"bic"`, or `"pearson"` for the exact factor under a Pearson type VI
#'   prior of shape -1/2.
#' @param prior_odds The prior odds of H1 to H0, a positive number.
#' @return A [Bayes factor table][occam_bayes_factor] with a row for each effect. It also has `df1`,
#'   `df2`, `f`, `p`, `ss_effect`, `ss_error`, `error_term` and `epsilon`. If an afex fit corrects its tests,
#'   for sphericity or for their number, `df1_corrected`, `df2_corrected` and `p_corrected` hold them, and
#'   `format()` reports those. The Bayes factors are not corrected.
#' @references
#' Faulkenberry, T. J. (2020). Estimating Bayes factors from minimal summary statistics in repeated
#' measures analysis of variance designs. *Advances in Methodology and Statistics*, 17, 1-17.
#'
#' Sellke, T., Bayarri, M. J. and Berger, J. O. (2001). Calibration of p values for testing precise
#' null hypotheses. *The American Statistician*, 55, 62-71.
#' @seealso [show_steps()] for the working, and [bf_from_f()] for published statistics.
#' @examples
#' bf_anova(score ~ treatment, treatments)
#' bf_anova(score ~ layout + Error(subject), desk_layouts)
#' bf_anova(yield ~ N * P * K + Error(block), npk)
#'
#' effects <- bf_anova(breaks ~ wool * tension, warpbreaks)
#' effects
#' format(effects)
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
  exact <- anova_factors(analysis, columns$effect, method, across, scale)
  columns[names(exact$columns)] <- exact$columns
  about <- list(
    design = analysis$design, notes = c(study$notes, analysis$notes, departure, exact$notes),
    remarks = c(study_remarks(study), analysis$remarks, type_remark(type, exact, across)),
    corrections = corrected$about, prior = exact$prior, undefined = exact$undefined,
    across = if (across != "full") across, analysis = anova_analysis(study, analysis$layout, exact$scales, across)
  )
  new_bayes_factor(columns, method, prior_odds, about, list(jzs = exact$log_bf10))
}

# What the F tests alone do not give: JZS, and with inclusion factors the BICs too.
anova_factors <- function(analysis, effects, method, across, scale) {
  layout <- analysis$layout
  scales <- jzs_scales(scale, layout %||% list(effects = matrix(FALSE, 0L, 0L)))
  if (across != "full" && "pearson" %in% method) {
    refuse("argument", "The Pearson factor is only for {.code across = \"full\"}.")
  }
  found <- if (is.null(layout)) {
    list(undefined = "JZS is not defined for blocks, plots or nested units in `Error()`.")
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
    columns <- if ("jzs" %in% method) list(error = rep(NA_real_, length(effects)))
    return(list(scales = scales, columns = columns, undefined = undefined_jzs(method, found$undefined)))
  }
  found <- lapply(found, `[`, effects)
  columns <- found[c(if (across != "full") c("bic0", "bic1"), if ("jzs" %in% method) "error")]
  list(
    scales = scales, columns = columns, log_bf10 = found$log_bf10, notes = jzs_error_caution(columns$error),
    prior = if ("jzs" %in% method) describe_jzs_prior(scales, layout)
  )
}

# What bf_contrasts(), model_probs() and the plots need. The formula's environment is not kept alive.
anova_analysis <- function(study, layout, scales, across) {
  structure(class = "occam_anova", list(
    study = study[!names(study) %in% c("reread", "formula")], layout = layout, scale = scales, across = across,
    units = nrow(layout$cells), unit = if (is.null(study$subject)) "row" else "subject"
  ))
}

type_remark <- function(type, exact, across) {
  if (type == 2L && across == "full" && any(exact$columns$error > 0, na.rm = TRUE)) {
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
