// Ridge paths and k-fold cross-validation, which tunes them again.
#include <algorithm>

#include "convert_bayes.h"
#include "study/k_fold.h"
#include "study/ridge_path.h"

using namespace occam;
using Rcpp::Named;

namespace {

RidgeModel ridge_from(const LinearModel& model, SEXP ridge, const Executor& executor) {
  r::require(model.rows() > 0, "some rows");
  return {model,
          {Rcpp::as<bool>(r::field(ridge, "scale")),
           !Rcpp::as<bool>(r::field(ridge, "penalise_intercept"))},
          executor};
}

RidgeGrid grid_from(SEXP ridge) {
  SEXP lambdas = r::field(ridge, "lambdas");
  return {Rf_isNull(lambdas) ? Vector() : Vector(r::vector_view(lambdas)),
          Rf_asLogical(r::field(ridge, "open")) == 1};
}

// `folds` numbers each row's fold from 1, or is NA.
Folds folds_from(SEXP folds, Index rows) {
  const Indices numbers = r::counts_from(folds);
  r::require(length(numbers) == rows, "a fold for each row");
  Folds result;
  for (Index row = 0; row < rows; ++row) {
    if (numbers[row] < 1) continue;
    r::require(numbers[row] <= rows, "folds in range");
    if (numbers[row] > length(result)) result.resize(numbers[row]);
    result[numbers[row] - 1].push_back(row);
  }
  const auto empty = [](const Indices& fold) { return fold.empty(); };
  r::require(!result.empty() && std::none_of(result.begin(), result.end(), empty), "no empty fold");
  return result;
}

}  // namespace

// [[Rcpp::export(rng = false)]]
Rcpp::List core_fit_ridge(SEXP design, SEXP family, SEXP options, bool refit_all, SEXP runtime) {
  const Executor executor = r::executor_from(runtime);
  const LinearModel model = r::model_from(design, family);
  const RidgeModel ridge = ridge_from(model, options, executor);
  const auto [path, fit] = tune_ridge(ridge, grid_from(options), refit_all, executor);
  return Rcpp::List::create(
      Named("core") = r::fit_to_r(fit), Named("coefficients") = r::to_r(fit.coefficients()),
      Named("dispersion") = model.family().dispersion(fit.loss, fit.copies),
      Named("best") = static_cast<int>(path.best() + 1),
      Named("path_coefficients") = r::matrix_to_r(path.coefficients.transpose()),
      Named("path") = Rcpp::List::create(
          Named("lambda") = r::to_r(path.lambdas), Named("df") = r::to_r(path.effective_df),
          Named("loss") = r::to_r(path.loss), Named("loo") = r::to_r(path.loo),
          Named("squared_error") = r::to_r(path.squared_error)));
}

// [[Rcpp::export(rng = false)]]
Rcpp::List core_ridge_loo(SEXP design, SEXP family, SEXP options, double lambda, bool refit_all,
                          SEXP runtime) {
  const Executor executor = r::executor_from(runtime);
  const RidgeModel ridge = ridge_from(r::model_from(design, family), options, executor);
  Rcpp::NumericVector pointwise(ridge.model().rows(), NA_REAL);
  Rcpp::NumericVector squared_errors(ridge.model().rows(), NA_REAL);
  ridge_path(ridge.model(), ridge.scales(), {Vector::Constant(1, lambda)}, refit_all, executor,
             {pointwise.begin(), squared_errors.begin()});
  return Rcpp::List::create(Named("pointwise") = pointwise,
                            Named("squared_errors") = squared_errors);
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector core_fold_lambdas(SEXP design, SEXP family, SEXP options, bool refit_all,
                                      SEXP folds, SEXP runtime) {
  const Executor executor = r::executor_from(runtime);
  const RidgeModel ridge = ridge_from(r::model_from(design, family), options, executor);
  const Folds held = folds_from(folds, ridge.model().rows());
  return r::to_r(fold_lambdas(ridge, grid_from(options), refit_all, held, executor));
}

// `options` are a ridge fit's, or NULL.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_k_fold(SEXP design, SEXP family, SEXP options, bool refit_all, SEXP folds,
                       SEXP runtime) {
  const Executor executor = r::executor_from(runtime);
  const LinearModel model = r::model_from(design, family);
  Rcpp::NumericVector deviance(model.rows(), NA_REAL);
  Rcpp::NumericVector mean(model.rows(), NA_REAL);
  auto deviances = r::vector_view(deviance);
  auto means = r::vector_view(mean);
  FoldResults results{deviances, means, {}};
  const Folds held = folds_from(folds, model.rows());
  if (Rf_isNull(options)) {
    cross_validate(model, held, executor, results);
  } else {
    const RidgeModel ridge = ridge_from(model, options, executor);
    cross_validate_ridge(ridge, grid_from(options), refit_all, held, executor, results);
  }
  Rcpp::CharacterVector statuses(length(results.statuses));
  for (Index k = 0; k < statuses.size(); ++k) statuses[k] = r::status_name(results.statuses[k]);
  return Rcpp::List::create(Named("pointwise") = deviance, Named("mean") = mean,
                            Named("statuses") = statuses);
}

// The posterior without each fold, which has no draws if it is improper.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_sample_folds(SEXP likelihood, SEXP priors, SEXP starts, int draws, SEXP folds,
                             SEXP seed, SEXP runtime) {
  const Executor executor = r::executor_from(runtime);
  const Posterior posterior = r::posterior_from(likelihood, priors, executor);
  const auto samples =
      sample_folds(posterior, r::starts_from(starts, posterior), draws,
                   folds_from(folds, posterior.likelihood().rows()), r::seed_from(seed), executor);
  Rcpp::List results(length(samples));
  for (Index k = 0; k < length(samples); ++k) results[k] = r::sample_to_r(samples[k]);
  return results;
}
