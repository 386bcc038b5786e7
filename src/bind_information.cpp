#include "convert.h"
#include "score/information.h"

using namespace occam;

// Counted from 1, or 0 if there is none.
// [[Rcpp::export(rng = false)]]
double core_first_improper_row(SEXP p) {
  return static_cast<double>(first_improper_row(r::matrix_view(p)).value_or(-1) + 1);
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector core_expected_surprise(SEXP p, SEXP q, bool relative, SEXP runtime) {
  const auto truth = r::matrix_view(p);
  const auto model = r::matrix_view(q);
  r::require(truth.cols() == model.cols() &&
                 (truth.rows() == model.rows() || std::min(truth.rows(), model.rows()) == 1),
             "distributions of one shape");
  return r::to_r(expected_surprise(truth, model, relative, r::executor_from(runtime)));
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector core_expected_log_ratio(SEXP p, SEXP log_a, SEXP log_b) {
  return r::map(expected_log_ratio, p, log_a, log_b);
}

// [[Rcpp::export(rng = false)]]
Rcpp::List core_sum_forecasts(SEXP p, SEXP outcomes) {
  const auto forecasts = r::matrix_view(p);
  r::require(forecasts.rows() == 1 || forecasts.rows() == Rf_xlength(outcomes),
             "a forecast for each outcome");
  const ForecastSums sums = sum_forecasts(forecasts, r::positions_from(outcomes, forecasts.cols()));
  return Rcpp::List::create(Rcpp::Named("hits") = sums.hits,
                            Rcpp::Named("log_score") = sums.log_score,
                            Rcpp::Named("squared_error") = sums.squared_error);
}
