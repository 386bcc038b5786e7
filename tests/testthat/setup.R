# A list's `$` must never fall back on a longer name.
withr::local_options(warnPartialMatchDollar = TRUE, .local_envir = teardown_env())

# On a slow machine, progress bars would count as messages.
withr::local_options(cli.progress_show_after = Inf, .local_envir = teardown_env())

# Random folds must not decide whether a run passes.
withr::local_seed(1, .local_envir = teardown_env())
