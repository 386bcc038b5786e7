# What qualifies a Bayes factor, in the printout and in format().

# One note for each method and reason.
disagreement_notes <- function(x, verdict) {
  logs <- factor_logs(x)
  unlist(lapply(names(logs), function(method) {
    reasons <- disagreements(x, method, verdict)
    # The cost of a wide prior is one reason, however many parameters pay it.
    if ("parameters" %in% reasons) reasons[reasons %in% "wide"] <- "parameters"
    groups <- split(seq_along(reasons), in_order(reasons))
    vapply(groups, function(rows) {
      found <- name_evidence(logs[[method]][rows])
      if (nrow(x) > 1L) found <- paste0(backtick(x$effect[rows]), " (", sub(" evidence for", ",", found), ")")
      paste0(
        method_name(method), if (nrow(x) > 1L) " differs for " else " gives ", enumerate(found, 3L), ": ",
        disagreement_reasons[[reasons[rows[1L]]]]
      )
    }, "", USE.NAMES = FALSE)
  }))
}

# Otherwise the probability would seem to contradict the verdict.
outweighed_note <- function(x, verdict) {
  rows <- which(evidence_band(verdict$log_bf10) * (verdict$p_h1 - 0.5) < 0)
  if (length(rows) > 0L) {
    which <- if (nrow(x) > 1L) paste(" for", enumerate(backtick(x$effect[rows]), 3L))
    paste0("The prior odds outweigh the evidence", which, ".")
  }
}

hypothesis_note <- function(about) {
  if (!is.null(about$across)) {
    paste0("BFincl ", inclusion_phrase(about$across), ". F and p test it in the full model only.")
  } else if (is_one_sided(about)) {
    paste0(factor_symbol(about), " and p are one-sided: H1 allows only a ", side_name(about), " effect.")
  }
}

inclusion_phrase <- function(across) {
  if (across == "matched") {
    "sets the models with an effect against the same models without it"
  } else {
    "sets all the models with an effect against all those without it"
  }
}

corrected_note <- function(about) {
  if (!is.null(about$corrections)) {
    paste0("`p corrected` is ", correction_label(about$corrections), ". The Bayes factors are not.")
  }
}

correction_label <- function(corrections, sphericity = TRUE) {
  enumerate(c(
    if (sphericity) sprintf("%s corrected", corrections$sphericity),
    sprintf("adjusted by the \"%s\" method", corrections$multiplicity)
  ))
}

sphericity_note <- function(x) {
  epsilon <- unique(format_fixed(sort(x[["epsilon"]])))
  if (length(epsilon) > 0L) {
    paste0(
      "Sphericity is assumed. The Greenhouse-Geisser epsilon is ", if (length(epsilon) > 1L) "as low as ",
      epsilon[1L], "; 1 is ideal."
    )
  }
}

sellke_note <- function(x, verdict) {
  bounds <- exceeded_bounds(x, verdict)
  above <- which(!is.na(bounds))
  if (length(above) > 0L) {
    sellke_caution(enumerate(paste(format_exp(bounds[above]), "for", backtick(x$effect[above])), 10L))
  }
}

sellke_caution <- function(bounds) {
  paste0("BF10 may be generous: it exceeds the Sellke bound that the p-value sets, which is ", bounds, ".")
}

# The method that `about$prior`, the errors and refactor() are about, if the table has its factors.
prior_method <- function(x) {
  methods <- names(factor_logs(x))
  Find(function(method) is.null(factor_methods[[method]]$from_columns), methods)
}

prior_note <- function(x) {
  method <- prior_method(x)
  if (is.null(method)) {
    return(NULL)
  }
  describe_prior(method, attr(x, "about")$prior, x[["error_jzs"]], x[["mcse"]])
}

describe_prior <- function(method, prior, errors, mcse = NULL) {
  error <- max(errors, 0, na.rm = TRUE)
  sentences <- c(
    if (!is.null(prior)) paste0(if (method == "jzs") "JZS uses " else "H1 has ", prior, "."),
    if (error > 0) paste0("The numerical error is under ", format_bound(error), "."),
    if (!all(mcse %in% 0)) {
      paste0("The Monte Carlo error of log(BF10) is ", format_error(max(mcse)), ".")
    }
  )
  if (length(sentences) > 0L) paste(sentences, collapse = " ")
}

# A relative error as a percentage, rounded up to one digit.
format_bound <- function(error) {
  percent <- pmax(100 * error, 0.01)
  unit <- 10^floor(log10(percent))
  paste0(format_count(signif(ceiling(percent / unit) * unit, 1L)), "%")
}
