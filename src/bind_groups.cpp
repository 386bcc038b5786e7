// Integrals over the group effects of a Bayesian model.
#include <algorithm>

#include "convert_bayes.h"
#include "study/group_integrals.h"

using namespace occam;
using Rcpp::Named;

namespace {

Eigen::Map<Matrix> draws_of(const Posterior& posterior, SEXP draws) {
  auto values = r::matrix_view(draws);
  r::require(values.rows() > 0 && values.cols() == posterior.size(), "draws of each parameter");
  return values;
}

}  // namespace

// `units` has each row's, or 0. Gives the `log_lik` of draws by units, the `parameters` that were
// integrated out, and the blocks with `shared` levels, which were not; or NULL if they can't be.
// [[Rcpp::export(rng = false)]]
SEXP core_integrate_units(SEXP likelihood, SEXP priors, SEXP draws, SEXP units, SEXP runtime) {
  const Executor executor = r::executor_from(runtime);
  const Posterior posterior = r::posterior_from(likelihood, priors, executor);
  const std::vector<EffectBlock>& effects = posterior.prior().joint().effects;
  Indices codes = r::counts_from(units);
  r::require(length(codes) == posterior.likelihood().rows() &&
                 *std::max_element(codes.begin(), codes.end()) > 0,
             "a unit for each row");
  for (Index& code : codes) --code;
  const LevelRows rows = level_rows(posterior.likelihood(), effects);
  const std::optional<Nesting> nesting = find_nesting(posterior, rows, codes, Owned::all_levels);
  if (!nesting) return R_NilValue;
  const auto values = draws_of(posterior, draws);
  Rcpp::NumericMatrix log_lik = r::new_matrix(values.rows(), nesting->units);
  if (!integrate_units(posterior, *nesting, values, executor, r::matrix_view(log_lik)))
    return R_NilValue;
  Indices parameters;
  Indices owned(effects.size());
  for (const Layer& layer : nesting->layers) {
    for (Index b = 0; b < length(layer.blocks); ++b) {
      owned[layer.blocks[b]] = layer.cells();
      const EffectPlaces& places = effects[layer.blocks[b]].places;
      for (Index k = 0; k < layer.cells() * places.width; ++k)
        parameters.push_back(places.of(layer.levels[b][k % layer.cells()], k / layer.cells()));
    }
  }
  Indices shared;
  for (Index block = 0; block < length(rows); ++block) {
    const auto is_read = [](const Indices& own) { return !own.empty(); };
    if (std::count_if(rows[block].begin(), rows[block].end(), is_read) > owned[block])
      shared.push_back(block);
  }
  return Rcpp::List::create(Named("log_lik") = log_lik,
                            Named("parameters") = r::positions_to_r(parameters),
                            Named("shared") = r::positions_to_r(shared));
}

// A matrix of draws by `rows`. Unless these were `fitted`, none of them is given the others.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix core_integrate_rows(SEXP likelihood, SEXP priors, SEXP draws, SEXP rows,
                                        bool fitted, SEXP runtime) {
  const Executor executor = r::executor_from(runtime);
  const Posterior posterior = r::posterior_from(likelihood, priors, executor);
  const Indices chosen = r::positions_from(rows, posterior.likelihood().rows());
  r::require(std::is_sorted(chosen.begin(), chosen.end()), "rows in order");
  const auto values = draws_of(posterior, draws);
  Rcpp::NumericMatrix log_lik = r::new_matrix(values.rows(), length(chosen));
  integrate_rows(posterior, chosen, fitted ? Given::all_other_rows : Given::rows_in_no_unit, values,
                 executor, r::matrix_view(log_lik));
  return log_lik;
}

// [[Rcpp::export(rng = false)]]
Rcpp::IntegerVector core_lone_rows(SEXP likelihood, SEXP priors, SEXP runtime) {
  return r::positions_to_r(
      lone_rows(r::posterior_from(likelihood, priors, r::executor_from(runtime))));
}
