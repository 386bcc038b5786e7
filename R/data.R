#' Brain volume and body mass of seven hominin species
#'
#' With seven points, a polynomial of degree six fits perfectly and predicts absurdly, which makes
#' this the standard small example of overfitting.
#'
#' @format A data frame of 7 rows:
#' * `species`: the species' name, as text.
#' * `brain`: average brain volume, in cubic centimetres.
#' * `mass`: average body mass, in kilograms.
#' @source McElreath, R. *Statistical Rethinking*. CRC Press.
#' @examples
#' compare_fits(brain ~ 1, brain ~ mass, data = hominins)
#' @docType data
#' @keywords datasets
#' @usage hominins
#' @name hominins
NULL

#' Scores under three treatments
#'
#' A teaching example of a one-way design, small enough to work by hand.
#'
#' @format A data frame of 12 rows, one for each subject:
#' * `treatment`: a factor with the levels 1, 2 and 3.
#' * `score`: the outcome, a number.
#' @examples
#' bf_anova(score ~ treatment, treatments)
#' @docType data
#' @keywords datasets
#' @usage treatments
#' @name treatments
NULL

#' Four subjects' scores under three desk layouts
#'
#' A teaching example of a repeated-measures design, small enough to work by hand.
#'
#' @format A data frame of 12 rows, one for each subject and layout:
#' * `subject`: a factor with the levels 1 to 4.
#' * `layout`: a factor with the levels 1, 2 and 3.
#' * `score`: the outcome, a number.
#' @examples
#' bf_anova(score ~ layout + Error(subject / layout), desk_layouts)
#' @docType data
#' @keywords datasets
#' @usage desk_layouts
#' @name desk_layouts
NULL

#' Two weather forecasters
#'
#' A teaching example of scoring rules. The newcomer, who always forecasts sun, has the better hit
#' rate and a joint likelihood of 0.
#'
#' @format A data frame of 10 rows:
#' * `day`: 1 to 10.
#' * `rain`: whether it rained, a logical.
#' * `forecaster`, `newcomer`: the probability that each gave to rain.
#' @source McElreath, R. *Statistical Rethinking*. CRC Press.
#' @examples
#' score_forecast(forecasts$forecaster, forecasts$rain)
#' @docType data
#' @keywords datasets
#' @usage forecasts
#' @name forecasts
NULL
