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
