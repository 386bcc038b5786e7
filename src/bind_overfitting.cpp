#include "convert_bayes.h"
#include "study/overfitting.h"

using namespace occam;

// [[Rcpp::export(rng = false)]]
Rcpp::List core_overfitting(SEXP settings, int rows, int replicates, SEXP seed, SEXP runtime) {
  const auto flag = [&](const char* name) { return Rcpp::as<bool>(r::field(settings, name)); };
  SEXP sigma = r::field(settings, "sigma");
  const OverfittingDesign design{rows,
                                 r::vector_view(r::field(settings, "coefficients")),
                                 Rf_asReal(r::field(settings, "noise_sd")),
                                 r::vector_view(r::field(settings, "prior_sd")),
                                 Rf_isNull(sigma) ? std::nullopt : std::optional(Rf_asReal(sigma)),
                                 flag("dic"),
                                 flag("waic"),
                                 flag("loo")};
  const OverfittingResults results =
      simulate_overfitting(design, replicates, r::seed_from(seed), r::executor_from(runtime));
  return Rcpp::List::create(Rcpp::Named("mean") = r::to_r(results.means),
                            Rcpp::Named("sd") = r::to_r(results.sds));
}
