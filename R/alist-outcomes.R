# The likelihoods of an alist() model. Its outcomes share their rows, and a row's density is their joint one.

# An outcome is what read_distribution() gives, with its `line`; its arguments as they are written, but
# `expanded`; and in a multivariate normal, its arguments `given` the outcomes before it.
read_outcomes <- function(compiler) {
  outcomes <- unlist(lapply(compiler$sorted$likelihoods, line_outcomes, compiler), recursive = FALSE)
  if (length(outcomes) > 1L) check_joint(outcomes, compiler)
  outcomes
}

line_outcomes <- function(line, compiler) {
  compiler$line <- line
  read <- read_distribution(line)
  if (read$name == "multivariate normal") {
    return(multivariate_outcomes(line, read, compiler))
  }
  if (is.null(distributions[[read$name]]) || !is.null(read$bounds)) {
    refuse_line(line, "{.fn {function_name(line[[3]])}} can only be a prior.", "Its left side is data.")
  }
  if (isTRUE(distributions[[read$name]]$spliced)) read <- splice_last(read, line, compiler)
  read$arguments <- lapply(read$arguments, expand, compiler)
  list(c(read, list(line = line, expanded = lapply(read$written, expand, compiler))))
}

splice_last <- function(read, line, compiler) {
  splice <- function(arguments) {
    last <- length(arguments)
    array <- read_array(arguments[[last]], compiler)
    if (length(array$dim) == 0L && read$name == "ordered logit") array <- vector_of(list(array$at(own_row)))
    if (length(array$dim) != 1L || !isTRUE(array$dim <= most_categories)) {
      refuse_line(
        line, "Its last argument must be a vector of known length, up to {most_categories}.",
        "Write {.code c(k1, k2, k3)}, or declare it, as in {.code vector[3]:k}."
      )
    }
    c(arguments[-last], stats::setNames(elements_of(array), rep(names(arguments)[last], array$dim)))
  }
  read$arguments <- splice(read$arguments)
  read$written <- splice(read$written)
  read$ranges <- lapply(names(read$written), argument_range, read$name)
  read
}

most_categories <- 200L

multivariate_outcomes <- function(line, read, compiler) {
  responses <- left_side_items(line)
  normal <- read_multivariate(read$arguments, variate_count(line, list()), line, compiler)
  for (scale in normal$scales) restrict(scale, positives, compiler)
  Map(function(response, mean, given, k) {
    line[[2L]] <- response
    written <- c(list(mean = mean), sd = normal$scales[k])
    list(
      name = "normal", line = line, arguments = list(mean, marginal_sd(normal, k)), written = written,
      expanded = written, ranges = list(reals, positives)[seq_along(written)], given = given[c("mean", "sd")]
    )
  }, responses, normal$means, conditional_normals(responses, normal), seq_along(responses))
}

# The product of the densities is a joint density only if the outcomes can be put in an order in which each
# depends on those before it.
check_joint <- function(outcomes, compiler) {
  own <- lapply(outcomes, function(outcome) free_variables(outcome$line[[2L]]))
  uses <- lapply(outcomes, function(outcome) {
    unique(unlist(lapply(outcome$expanded, free_variables)))
  })
  for (k in seq_along(outcomes)) {
    line <- outcomes[[k]]$line
    check_joint_outcome(outcomes[[k]], any(own[[k]] %in% unlist(uses[-k])), compiler)
    if (list(line[[2L]]) %in% lapply(outcomes[seq_len(k - 1L)], function(outcome) outcome$line[[2L]])) {
      refuse_line(line, "{.var {deparse1(line[[2]])}} has two distributions.", "Keep one of them.")
    }
  }
  order <- dependency_order(own, Map(setdiff, uses, own))
  for (k in setdiff(seq_along(outcomes), order)) {
    refuse_line(
      outcomes[[k]]$line, "The outcomes predict one another in a circle, which gives no joint distribution.",
      "Let each depend only on those before it, in some order."
    )
  }
}

check_joint_outcome <- function(outcome, predicts, compiler) {
  line <- outcome$line
  y <- data_value(line[[2L]], compiler)
  name <- deparse1(line[[2L]])
  if (is_call_to(line[[2L]], "[") && is.name(line[[2L]][[3L]]) && predicts) {
    refuse_line(line, "It reads as a prior, but {.var {line[[2]][[2]]}} is a column of the data.", "Rename one.")
  }
  if (NROW(y) != compiler$rows) {
    refuse_line(
      line, "{.var {name}} has {NROW(y)} value{?s}, and the first outcome has {compiler$rows}.",
      "Outcomes share their rows. Stack separate samples in one column, and index their parameters, as in
       {.code y ~ dnorm(mu[sample], sigma[sample])}.", "length"
    )
  }
  if (outcome$name == "uniform") {
    refuse_line(line, "A uniform likelihood must be the only one.", "Fit it as its own model.")
  }
  if (predicts && anyNA(y)) {
    refuse_line(
      line, "Imputation is not supported, and {.var {name}} is a predictor with missing values.",
      "Fit the rows that are complete, or impute beforehand, as with the mice package.", c("unsupported", "model")
    )
  }
}

# An order of some things in which each comes after those whose `names` it `uses`. Those in a circle, and
# those that use them, are left out.
dependency_order <- function(names, uses) {
  order <- integer()
  repeat {
    left <- setdiff(seq_along(names), order)
    waiting <- unlist(names[left])
    ready <- left[!vapply(uses[left], function(used) any(used %in% waiting), NA)]
    if (length(ready) == 0L) {
      return(order)
    }
    order <- c(order, ready)
  }
}

# The program, less its steps. Its `distribution` and `arguments` are those of the first of its `outcomes`.
compile_outcomes <- function(outcomes, compiler) {
  sorted <- compiler$sorted
  program <- list(lines = sorted$shown)
  for (outcome in outcomes) {
    compiler$line <- line <- outcome$line
    response <- if (is.null(program$result)) {
      add_step(compiler, "data", input = 0L)
    } else {
      compile_response(outcome, compiler)
    }
    compile <- function(arguments) unname(vapply(arguments, compile_sampled, 0L, compiler))
    arguments <- compile(outcome$arguments)
    given <- if (is.null(outcome$given)) arguments else compile(outcome$given)
    density <- add_step(compiler, "density", name = outcome$name, arguments = c(response, given))
    program$result <- if (is.null(program$result)) density else add_operation(compiler, "+", program$result, density)
    program$outcomes[[deparse1(line[[2L]])]] <- list(
      distribution = outcome$name, arguments = arguments, response = response, line = line
    )
  }
  if (length(outcomes) > 0L) compiler$line <- outcomes[[1L]]$line
  c(program, if (length(outcomes) > 0L) program$outcomes[[1L]][c("distribution", "arguments")])
}

compile_response <- function(outcome, compiler) {
  line <- outcome$line
  y <- clean_variable(data_value(line[[2L]], compiler), deparse1(line[[2L]]))
  if (response_kind(y, outcome$name, line) == "proportion") {
    refuse_line(line, "Only the first outcome can be a factor of two levels.", "Code it 0 and 1.", "response")
  }
  add_step(compiler, "data", input = add_input(line[[2L]], compiler))
}

response_kind <- function(y, distribution, line) {
  if (NCOL(y) != 1L) {
    hint <- "Give each a line. For counts of successes, write {.code successes ~ dbinom(trials, p)}."
    refuse_line(line, "Its response has {NCOL(y)} columns.", hint, "response")
  }
  kind <- if (is.factor(y)) distributions[[distribution]]$response else "real"
  if (is.factor(y) && !kind %in% c("proportion", "category")) {
    check_not_numbers_as_text(y, deparse1(line[[2L]]), categories_allowed = FALSE)
    refuse_line(
      line, "Its response holds categories.",
      "For two of them, use {.code dbern(p)}; for more, {.fn dordlogit} or {.fn dcategorical}.", "response"
    )
  }
  if (distribution == "ordered logit" && isTRUE(attr(y, "from_text"))) {
    refuse_line(line, "Its response is text, which has no order.", "Make it a factor, with {.arg levels}.", "response")
  }
  kind
}

# Fits of earlier versions have one outcome, and no list of them.
program_outcomes <- function(program) {
  if (is.null(program$outcomes) && !is.null(program$result)) {
    list(c(program[c("distribution", "arguments")], list(response = 1L, line = program$lines[[1L]])))
  } else {
    program$outcomes
  }
}

outcome_values <- function(outcome, program, design) {
  step <- outcome[["response"]] %||% program$outcomes[[deparse1(outcome$line[[2L]])]]$response
  bind_step(program$steps[[step]], design)$values
}

check_outcomes <- function(model, design) {
  program <- model$program
  for (outcome in program_outcomes(program)) {
    y <- outcome_values(outcome, program, design)
    line <- outcome$line
    label <- backtick(deparse1(line[[2L]]))
    arguments <- lapply(program$steps[outcome$arguments], function(step) known_values(bind_step(step, design)))
    distribution <- distributions[[outcome$distribution]]
    if (distribution$measure == "probability") check_counts(y, label, "Its distribution is of counts.", design)
    remedy <- paste0("The line is `", deparse1(line), "`.")
    for (k in distribution$trials) {
      if (is.null(arguments[[k]])) {
        refuse_line(line, "The number of trials must be data.", "It is {.var n} in {.code dbinom(n, p)}.")
      }
      remedy <- paste(remedy, "Its `size` must be each row's number of trials.")
    }
    if (distribution$response == "category") remedy <- paste(remedy, "Categories are numbered from 1.")
    outside <- if (!is.null(distribution$outside)) do.call(distribution$outside, c(list(y), arguments))
    check_rows(outside, paste(label, "lies outside its distribution"), remedy, design, "response")
  }
}

outcomes_note <- function(program) {
  names <- backtick(names(program$outcomes))
  if (length(names) == 0L) {
    announce("no_likelihood", "No line is of data, so the draws are from the prior.")
  } else if (length(names) > 1L) {
    announce(
      "outcomes", "A row's likelihood is the joint one of ", enumerate(names), ". Predictions are of ", names[1L],
      ", unless `outcome` names another."
    )
  }
}
