#include <array>
#include <string>

#include "convert_bayes.h"
#include "fit/mode.h"
#include "study/bayes_fit.h"
#include "study/bayes_refit.h"

using namespace occam;
using Rcpp::Named;

namespace {

Rcpp::List mode_to_r(const Posterior& posterior, const Mode& mode, const Executor& executor) {
  constexpr std::array<const char*, 4> kNames = {"found", "boundary", "singular", "failed"};
  return Rcpp::List::create(
      Named("status") = kNames[static_cast<std::size_t>(mode.status)],
      Named("involved") = r::positions_to_r(mode.involved),
      Named("values") = r::to_r(posterior.to_own(mode.free.transpose()).transpose()),
      Named("possible") = mode.log_density > -kInfinity,
      Named("covariance") = r::matrix_to_r(mode_covariance(posterior, mode, executor)));
}

Rcpp::List sample_to_r(const Sample& sample) {
  constexpr std::array<const char*, 4> kNames = {"none", "direct", "proposals", "nuts"};
  return Rcpp::List::create(
      Named("sampler") = kNames[static_cast<std::size_t>(sample.sampler)],
      Named("improper") = r::positions_to_r(sample.improper),
      Named("draws") = r::matrix_to_r(sample.draws),
      Named("chains") = Rcpp::IntegerVector(sample.chains.begin(), sample.chains.end()),
      Named("rhat") = r::to_r(sample.rhat), Named("ess") = r::to_r(sample.effective_draws),
      Named("divergences") = static_cast<double>(sample.divergences),
      Named("converged") = sample.converged, Named("peaks") = r::matrix_to_r(sample.peaks));
}

}  // namespace

// [[Rcpp::export(rng = false)]]
Rcpp::List core_fit_bayes(SEXP likelihood, SEXP priors, SEXP starts, bool quadratic, int draws,
                          SEXP seed, SEXP runtime) {
  const Executor executor = r::executor_from(runtime);
  const Posterior posterior = r::posterior_from(likelihood, priors, executor);
  const auto [sample, mode, approximate] = fit_bayes(
      posterior, r::points_from(starts, posterior), quadratic, draws, r::seed_from(seed), executor);
  return Rcpp::List::create(
      Named("mode") = mode_to_r(posterior, mode, executor), Named("sample") = sample_to_r(sample),
      Named("quadratic") = Rcpp::List::create(Named("draws") = r::matrix_to_r(approximate.draws),
                                              Named("impossible") = approximate.impossible_share,
                                              Named("efficiency") = approximate.efficiency,
                                              Named("shifts") = r::to_r(approximate.shifts)));
}

// A column of estimate and error for each set of rows.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix core_refit_rows(SEXP likelihood, SEXP priors, SEXP starts, Rcpp::List units,
                                    SEXP seed, SEXP runtime) {
  const Executor executor = r::executor_from(runtime);
  const Posterior posterior = r::posterior_from(likelihood, priors, executor);
  std::vector<Indices> rows;
  for (SEXP unit : units) rows.push_back(r::positions_from(unit, posterior.likelihood().rows()));
  const auto estimates =
      refit_rows(posterior, r::points_from(starts, posterior), rows, r::seed_from(seed), executor);
  Matrix result(2, length(estimates));
  for (Index k = 0; k < result.cols(); ++k) result.col(k) << estimates[k].value, estimates[k].error;
  return r::matrix_to_r(result);
}

// One chain of the named Markov sampler, for its tests.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix core_run_sampler(SEXP likelihood, SEXP priors, SEXP starts, std::string sampler,
                                     int draws, SEXP seed, SEXP runtime) {
  const Executor executor = r::executor_from(runtime);
  const Posterior posterior = r::posterior_from(likelihood, priors, executor);
  return r::matrix_to_r(run_sampler(posterior, r::points_from(starts, posterior),
                                    sampler == "nuts" ? Sampler::nuts : Sampler::proposals, draws,
                                    r::seed_from(seed), executor));
}

// The log likelihood and then its gradient, for the tests of derivatives.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector core_log_lik_gradient(SEXP likelihood, SEXP theta, SEXP runtime) {
  const Executor executor = r::executor_from(runtime);
  const Vector at = r::vector_view(theta);
  Vector gradient = Vector::Zero(at.size());
  const double value =
      r::likelihood_from(likelihood, at.size(), executor)->log_lik(at, gradient, executor);
  return r::to_r((Vector(at.size() + 1) << value, gradient).finished());
}
