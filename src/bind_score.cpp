#include <string>

#include "convert.h"
#include "distributions/special.h"
#include "score/criteria.h"
#include "score/pointwise.h"
#include "score/stacking.h"
#include "study/leave_one_out.h"

using namespace occam;
using Rcpp::Named;

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector core_total(SEXP pointwise) {
  const Total sum = total(r::vector_view(pointwise));
  return {sum.estimate, sum.standard_error};
}

// [[Rcpp::export(rng = false)]]
double core_penalty(std::string criterion, double k, double n) {
  return criterion_penalty(criterion, k, n);
}

// [[Rcpp::export(rng = false)]]
double core_gamma_dispersion(double mean_deviance) { return gamma_dispersion(mean_deviance); }

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector core_normalise(SEXP log_weights) {
  return r::to_r(simd::normalise_log_weights(r::vector_view(log_weights)));
}

// [[Rcpp::export(rng = false)]]
Rcpp::List core_loo(SEXP design, SEXP family, SEXP core, bool student, bool refit_all,
                    SEXP runtime) {
  const LinearModel model = r::model_from(design, family);
  const LooSettings settings{student ? Predictive::student : Predictive::plug_in, refit_all};
  Rcpp::NumericVector pointwise(Rcpp::no_init(model.rows()));
  Rcpp::NumericVector in_sample(Rcpp::no_init(model.rows()));
  const LooReport report =
      leave_one_out(model, r::fit_with_triangle_from(core, model), settings,
                    r::executor_from(runtime), {pointwise.begin(), nullptr, in_sample.begin()});
  return Rcpp::List::create(Named("pointwise") = pointwise, Named("in_sample") = in_sample,
                            Named("squared_error") = report.squared_error,
                            Named("refitted") = r::positions_to_r(report.refitted),
                            Named("inestimable") = r::positions_to_r(report.inestimable),
                            Named("failed") = r::positions_to_r(report.failed),
                            Named("exact") = r::positions_to_r(report.exact),
                            Named("separated") = r::positions_to_r(report.separated));
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector core_stacking(SEXP deviances, SEXP runtime) {
  return r::to_r(stacking_weights(r::matrix_view(deviances), r::executor_from(runtime)));
}
