#include <array>
#include <string>

#include "convert_bayes.h"
#include "fit/mode.h"
#include "model/default_prior.h"
#include "study/bayes_fit.h"
#include "study/bayes_refit.h"
#include "study/evidence.h"
#include "study/hierarchy_fit.h"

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

}  // namespace

// [[Rcpp::export(rng = false)]]
Rcpp::List core_fit_bayes(SEXP likelihood, SEXP priors, SEXP starts, bool quadratic, int draws,
                          SEXP seed, SEXP runtime) {
  const Executor executor = r::executor_from(runtime);
  const Posterior posterior = r::posterior_from(likelihood, priors, executor);
  const auto [sample, mode, approximate] = fit_bayes(
      posterior, r::starts_from(starts, posterior), quadratic, draws, r::seed_from(seed), executor);
  return Rcpp::List::create(
      Named("mode") = mode_to_r(posterior, mode, executor),
      Named("sample") = r::sample_to_r(sample),
      Named("quadratic") = Rcpp::List::create(Named("draws") = r::matrix_to_r(approximate.draws),
                                              Named("impossible") = approximate.impossible_share,
                                              Named("efficiency") = approximate.efficiency,
                                              Named("shifts") = r::to_r(approximate.shifts)));
}

// The draws are named here, since R would copy them to do it.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_sample_hierarchy(SEXP likelihood, SEXP priors, SEXP starts, int draws, SEXP seed,
                                 SEXP runtime) {
  const Executor executor = r::executor_from(runtime);
  const Posterior posterior = r::posterior_from(likelihood, priors, executor);
  r::require(draws > 0, "some draws");
  Rcpp::NumericMatrix values = r::new_matrix(draws, posterior.size());
  Rcpp::List sample =
      r::sample_to_r(sample_hierarchy(posterior, r::starts_from(starts, posterior), false,
                                      r::seed_from(seed), executor, r::matrix_view(values)));
  values.attr("dimnames") =
      Rcpp::List::create(R_NilValue, Rf_getAttrib(r::field(priors, "parameters"), R_NamesSymbol));
  sample["draws"] = values;
  return sample;
}

// [[Rcpp::export(rng = false)]]
Rcpp::List core_default_prior(SEXP design, SEXP family, SEXP defaults, SEXP runtime) {
  const LinearModel model = r::model_from(design, family);
  const Indices columns = r::positions_from(defaults, model.cols());
  r::require(model.rows() > 0 && !columns.empty(), "some rows and coefficients");
  const DefaultPrior prior = default_prior(model, columns, r::executor_from(runtime));
  return Rcpp::List::create(Named("combinations") = r::matrix_to_r(prior.combinations),
                            Named("means") = r::to_r(prior.means),
                            Named("sds") = r::to_r(prior.sds),
                            Named("marginal_means") = r::to_r(prior.marginal_means),
                            Named("marginal_sds") = r::to_r(prior.marginal_sds),
                            Named("deviations") = r::matrix_to_r(prior.deviations),
                            Named("aliased") = r::positions_to_r(prior.aliased),
                            Named("unexplained") = prior.unexplained);
}

// [[Rcpp::export(rng = false)]]
Rcpp::List core_refit_units(SEXP likelihood, SEXP priors, SEXP starts, Rcpp::List units,
                            bool fitted, int draws, SEXP seed, SEXP runtime) {
  const Executor executor = r::executor_from(runtime);
  const Posterior posterior = r::posterior_from(likelihood, priors, executor);
  std::vector<Indices> rows;
  for (SEXP unit : units) rows.push_back(r::positions_from(unit, posterior.likelihood().rows()));
  const Refits refits = refit_units(posterior, r::starts_from(starts, posterior), rows,
                                    fitted ? Given::all_other_rows : Given::rows_in_no_unit, draws,
                                    r::seed_from(seed), executor);
  return Rcpp::List::create(Named("log_densities") = r::to_r(refits.log_densities),
                            Named("error") = refits.error, Named("converged") = refits.converged);
}

// `sample` is a fit whose draws are to be used, or NULL.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_evidence(SEXP likelihood, SEXP priors, SEXP starts, SEXP sample, int draws,
                         SEXP seed, SEXP runtime) {
  constexpr std::array<const char*, 3> kNames = {"closed form", "quadrature", "bridge sampling"};
  const Executor executor = r::executor_from(runtime);
  const Posterior posterior = r::posterior_from(likelihood, priors, executor);
  const Evidence evidence =
      estimate_evidence(posterior, r::starts_from(starts, posterior),
                        Rf_isNull(sample) ? Sample() : r::sample_from(sample, posterior), draws,
                        r::seed_from(seed), executor);
  return Rcpp::List::create(Named("log_evidence") = evidence.log_evidence.value,
                            Named("error") = evidence.log_evidence.error,
                            Named("method") = kNames[static_cast<std::size_t>(evidence.method)],
                            Named("reliable") = evidence.reliable);
}

// Random numbers that leave R's generator as it is. Each `stream` of a seed has its own.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector core_uniforms(int count, SEXP seed, int stream) {
  r::require(count >= 0, "a count");
  Random random(r::seed_from(seed).child(stream));
  Rcpp::NumericVector values(count);
  for (double& value : values) value = random.uniform();
  return values;
}

// The chains of the named Markov sampler, for its tests.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix core_run_sampler(SEXP likelihood, SEXP priors, SEXP starts, std::string sampler,
                                     int draws, SEXP seed, SEXP runtime) {
  const Executor executor = r::executor_from(runtime);
  const Posterior posterior = r::posterior_from(likelihood, priors, executor);
  return r::matrix_to_r(run_sampler(posterior, r::starts_from(starts, posterior),
                                    sampler == "nuts" ? Sampler::nuts : Sampler::proposals, draws,
                                    r::seed_from(seed), executor));
}

// The log likelihood and then its gradient.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector core_log_lik_gradient(SEXP likelihood, SEXP theta, SEXP runtime) {
  const Executor executor = r::executor_from(runtime);
  const Vector at = r::vector_view(theta);
  Vector gradient = Vector::Zero(at.size());
  const double value =
      r::likelihood_from(likelihood, at.size(), executor)->log_lik(at, gradient, executor);
  return r::to_r((Vector(at.size() + 1) << value, gradient).finished());
}
