#include <array>
#include <string>

#include "convert.h"
#include "fit/maximum_likelihood.h"

using namespace occam;

// [[Rcpp::export(rng = false)]]
Rcpp::List core_fit_ml(SEXP design, SEXP family, SEXP runtime) {
  const LinearModel model = r::model_from(design, family);
  const Fit fit =
      fit_maximum_likelihood(model.centred(model.typical_values()), r::executor_from(runtime));
  return Rcpp::List::create(
      Rcpp::Named("core") = r::fit_to_r(fit),
      Rcpp::Named("coefficients") = r::to_r(fit.coefficients()),
      Rcpp::Named("dispersion") = model.family().dispersion(fit.loss, fit.copies));
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix core_covariance(SEXP design, SEXP family, SEXP core, SEXP runtime) {
  return r::matrix_to_r(r::fit_with_triangle_from(core, r::model_from(design, family))
                            .covariance(r::executor_from(runtime)));
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector core_row_values(SEXP design, SEXP family, SEXP core, std::string what,
                                    double dispersion, SEXP runtime) {
  const LinearModel model = r::model_from(design, family);
  // In the order of RowValue.
  constexpr std::array<const char*, 9> kNames = {"predictor",         "mean",
                                                 "variance",          "leverage",
                                                 "response residual", "working residual",
                                                 "pearson residual",  "deviance residual",
                                                 "deviance"};
  const auto value = r::enum_from<RowValue>(what, kNames);
  Rcpp::NumericVector result(Rcpp::no_init(model.rows()));
  const auto read = needs_triangle(value) ? r::fit_with_triangle_from : r::fit_from;
  evaluate_rows(model, read(core, model), value, dispersion, r::executor_from(runtime),
                r::vector_view(result));
  return result;
}
