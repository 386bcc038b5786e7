# A list's `$` must never fall back on a longer name.
withr::local_options(warnPartialMatchDollar = TRUE, .local_envir = teardown_env())
