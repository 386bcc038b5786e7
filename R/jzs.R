# The JZS marginal likelihoods of linear models, for ANOVAs, comparisons and searches.
#
# A layout holds
#   cells     the response: a matrix with a row for each subject, and a column for each within-subject cell
#   between   a named list of factors without unused levels, and of covariates, with a value for each subject
#   levels    the number of levels of each within-subject factor, by name; empty without repeated measures
#   effects   a logical matrix of variables, by name, by effects. Each interaction has its margins
#   nests     as nesting() gives it
# jzs_design() refuses an empty cell. Each effect's columns do not depend on which model it is in.

# The layout as the core reads it. Its between-subject `model` may have been made already.
jzs_design <- function(layout, model = subject_model(layout, layout$effects, layout["nests"])) {
  within <- layout$effects[match(names(layout$levels), rownames(layout$effects)), , drop = FALSE]
  # A factor of Error() may be in no effect.
  within[is.na(within)] <- FALSE
  c(
    layout[c("cells", "levels")], model[c("terms", "products", "profiles", "term_of")],
    list(stratum_of = as.integer(1 + colSums(within * 2^(seq_along(layout$levels) - 1L))))
  )
}

# `models` is a logical matrix of effects by models. Gives each one's `log_evidence`, less a constant that
# depends only on the number of observations; a bound on its relative `error`; and its `bic`, by the rule of
# bf_anova(). Or else gives only a sentence on why they are `undefined`.
jzs_models <- function(design, models, scales) {
  scales <- as.double(scales[c("fixed", "random", "covariates")])
  found <- core_jzs_models(design, models, scales, runtime("Integrating"))
  if (found$status == "ok") found else list(undefined = jzs_failures[[found$status]])
}

jzs_failures <- c(
  too_large = "JZS is not computed for an unbalanced design of over 1,000 columns.",
  aliased = "JZS is not defined where some terms can't be told from the others.",
  no_error = "JZS is not defined where a model leaves no error to estimate its variance from."
)

default_jzs_scales <- c(fixed = 1 / 2, random = 1, covariates = sqrt(2) / 4)

# The widths of the priors, by kind of effect. A bare number is for the fixed factors, or for the covariates
# if a `layout` has no factor. That one comes first.
jzs_scales <- function(scale, layout) {
  scales <- default_jzs_scales
  if (!any(effect_kinds(layout) == "fixed")) scales <- rev(scales)
  if (is.null(scale)) {
    return(scales)
  }
  kinds <- names(scale) %||% names(scales)[1L]
  valid <- is.numeric(scale) && length(scale) == length(kinds) && !anyDuplicated(kinds)
  if (!valid || !all(kinds %in% names(scales))) {
    wanted <- "a positive number, or numbers named `fixed`, `random` or `covariates`"
    refuse_argument("scale", wanted, if (valid) setdiff(kinds, names(scales))[1L] else scale)
  }
  for (width in scale) check_scale(width)
  replace(scales, kinds, scale)
}

effect_kinds <- function(layout) {
  measured <- rownames(layout$effects) %in% names(Filter(Negate(is.factor), layout$between))
  ifelse(colSums(layout$effects & measured) > 0L, "covariates", "fixed")
}

describe_jzs_prior <- function(scales, layout) {
  kinds <- c(effect_kinds(layout), if (length(layout$levels) > 0L) "random")
  nouns <- c(fixed = "fixed effects", covariates = "covariates", random = "subjects")
  nouns <- nouns[names(nouns) %in% kinds]
  paste("Cauchy priors of scale", enumerate(paste(signif(scales[names(nouns)], 3L), "for", nouns)))
}

jzs_error_caution <- function(errors) {
  if (any(errors > 0.005, na.rm = TRUE)) {
    caution(
      "accuracy", "The effects are so nearly confounded that JZS is only within ",
      signif(100 * max(errors, na.rm = TRUE), 2L), "%."
    )
  }
}
