# The models that a comparison was given, named and fitted.

# Unpacks lists of models, and names each as it was written or else by its formula. Formulas are left to be
# fitted together.
gather_models <- function(values, expressions) {
  models <- list()
  given <- names(values) %||% character(length(values))
  for (i in seq_along(values)) {
    own <- values[[i]]
    if (!is.list(own) || is.object(own)) {
      if (!nzchar(given[i]) && is.name(expressions[[i]])) given[i] <- as.character(expressions[[i]])
      own <- `names<-`(values[i], given[i])
    }
    models <- c(models, own)
  }
  if (length(models) == 0L) refuse("argument", "There are no models to compare.")
  names <- names(models) %||% character(length(models))
  for (i in seq_along(models)) {
    check_is_model(models[[i]], names[i])
    if (is.na(names[i]) || !nzchar(names[i])) names[i] <- fit_label(models[[i]]) %||% paste("model", i)
  }
  names(models) <- number_repeats(names)
  fits <- which(!vapply(models, inherits, NA, "formula"))
  replace(
    models, fits, for_each_model(names(fits), "Reading models", function(k) as_model(models[[fits[k]]]))
  )
}

# A name that is used twice gets the place of each model among those given.
number_repeats <- function(names) {
  repeated <- names %in% names[duplicated(names)]
  if (any(repeated)) names[repeated] <- paste0(names, " #", seq_along(names))[repeated]
  names
}

check_is_model <- function(x, name) {
  if (!(is.object(x) || is.array(x)) || !inherits(x, "draws") && inherits(x, c("data.frame", "family"))) {
    refuse("argument", c(
      "{if (nzchar(name)) backtick(name) else 'Each model'} must be a formula, a fit or a score,
       not {.obj_type_friendly {x}}.",
      i = "Give {.arg data}, {.arg family} and the other arguments by their full names."
    ))
  }
}

fit_label <- function(x) {
  UseMethod("fit_label")
}

#' @export
fit_label.formula <- function(x) {
  deparse1(x, backtick = TRUE)
}

#' @export
fit_label.default <- function(x) {
  formula <- or_null(stats::formula(x))
  if (length(formula) > 0L) fit_label.formula(formula)
}

# Fits the formulas to the rows that they share. Gives the `models`, `notes`, and the first model's `data`.
# Where rows are `labelled`, finished fits may be given the data in which to find the labels.
fit_models <- function(models, data, family, extras, bayesian = FALSE, labelled = FALSE) {
  formulas <- vapply(models, inherits, NA, "formula")
  if (!any(formulas)) {
    check_no_model_arguments(if (!labelled) data, family, extras)
    check_data(data)
    return(list(models = if (is.null(data)) models else lapply(models, replace, "data", list(data))))
  }
  family <- as_family(family)
  shared <- share_rows(lapply(models[formulas], formula_frame, data, extras))
  models[formulas] <- for_each_model(names(models)[formulas], "Fitting models", function(k) {
    formula_model(shared$frames[[k]], family, bayesian, detach = TRUE)
  })
  list(models = models, notes = shared$note, data = if (formulas[1L]) data)
}

share_rows <- function(frames) {
  dropped <- lapply(frames, .subset2, "dropped")
  sizes <- if (any(lengths(dropped) > 0L)) vapply(frames, `[[`, 0L, "source_rows")
  if (is.null(sizes) || any(sizes != sizes[1L])) {
    return(list(frames = frames))
  }
  all <- lapply(c(rows = "rows", ids = "ids", variables = "variables"), function(field) {
    unlist(lapply(dropped, `[[`, field), use.names = FALSE)
  })
  first <- which(!duplicated(all$rows))
  all <- lapply(all, `[`, first[order(all$rows[first])])
  alike <- all(vapply(dropped, function(own) setequal(own$rows, all$rows), NA))
  for (k in seq_along(frames)) {
    rows <- frames[[k]]$rows %||% seq_len(sizes[1L])
    frames[[k]]$rows <- rows[!rows %in% all$rows]
    frames[[k]]$dropped <- all
  }
  note <- if (alike) {
    dropped_note(all)
  } else {
    announce(
      "shared_rows", "Fitted every formula to the ", count_of(length(frames[[1L]]$rows), "shared row"),
      ", leaving out ", describe_dropped(all$ids, all), "."
    )
  }
  list(frames = frames, note = note)
}

# A named list of `f` of each model's position. Its errors start with the model's name. Its messages and
# warnings wait until the end, so that each is given once, after the models that it is about.
for_each_model <- function(names, label, f) {
  conditions <- list()
  remarks <- list()
  hold <- function(condition, restart) {
    conditions[[condition$message]] <<- condition
    remarks[[names[k]]] <<- union(remarks[[names[k]]], condition$message)
    invokeRestart(restart)
  }
  # A progress bar takes longer to make than a small model takes to fit.
  due <- proc.time()[[3L]] + 0.1
  progress <- NULL
  results <- vector("list", length(names))
  names(results) <- names
  withCallingHandlers(
    for (k in seq_along(names)) {
      results[[k]] <- f(k)
      if (proc.time()[[3L]] < due) next
      progress <- progress %||% runtime(label)$report
      progress(k / length(names))
    },
    occam_warning = function(condition) hold(condition, "muffleWarning"),
    occam_message = function(condition) hold(condition, "muffleMessage"),
    occam_error = function(condition) {
      condition$message[1L] <- paste0(backtick(names[k]), ": ", condition$message[1L])
      rlang::cnd_signal(condition)
    }
  )
  if (length(remarks) > 0L) {
    merged <- merge_remarks(remarks)
    for (j in seq_along(merged)) raise(replace(conditions[[j]], "message", merged[j]))
  }
  results
}
