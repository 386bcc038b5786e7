# Writes data/. A file is left alone if it already holds the right values, since the bytes of a
# saved file depend on the version of R.

save_data <- function(name, value) {
  path <- file.path("data", paste0(name, ".rda"))
  saved <- new.env()
  if (file.exists(path)) load(path, saved)
  if (!identical(saved[[name]], value)) {
    saved[[name]] <- value
    save(list = name, envir = saved, file = path, compress = "bzip2", version = 3)
  }
}

save_data("hominins", data.frame(
  species = c("afarensis", "africanus", "habilis", "boisei", "rudolfensis", "ergaster", "sapiens"),
  brain = c(438, 452, 612, 521, 752, 871, 1350),
  mass = c(37.0, 35.5, 34.5, 41.5, 55.5, 61.0, 53.5)
))

save_data("treatments", data.frame(treatment = gl(3, 4), score = c(1, 2, 0, 1, 5, 2, 1, 2, 7, 3, 6, 4)))

save_data("desk_layouts", data.frame(
  subject = gl(4, 3),
  layout = gl(3, 1, 12),
  score = c(6, 2, 4, 8, 6, 7, 3, 6, 9, 3, 2, 4)
))

save_data("forecasts", data.frame(
  day = 1:10,
  rain = rep(c(TRUE, FALSE), c(3, 7)),
  forecaster = rep(c(1, 0.6), c(3, 7)),
  newcomer = 0
))
