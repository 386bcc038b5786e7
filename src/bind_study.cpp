// Ridge, k-fold cross-validation, subsets and stacking.
#include <algorithm>

#include "convert_bayes.h"
#include "score/stacking.h"
#include "study/bayes_fit.h"
#include "study/k_fold.h"
#include "study/ridge_path.h"
#include "study/subsets.h"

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

// Coefficients of the centred columns, as the user's.
Vector uncentred(Fit fit, Vector coefficients) {
  fit.solution.coefficients = std::move(coefficients);
  return fit.coefficients();
}

Fit fit_of_all_columns(const LinearModel& model) {
  Fit fit;
  fit.centre = model.centre();
  for (Index j = 0; j < model.cols(); ++j) fit.solution.kept.push_back(j);
  return fit;
}

SubsetSpace space_from(SEXP space) {
  SubsetSpace result{Rf_asInteger(r::field(space, "fixed_columns")),
                     r::counts_from(r::field(space, "widths")),
                     {},
                     r::vector_view(r::field(space, "penalties"))};
  const Rcpp::List margins(r::field(space, "margins"));
  r::require(margins.size() == result.terms() && result.terms() < 64, "margins for each term");
  for (Index t = 0; t < result.terms(); ++t) {
    TermSet& needed = result.margins.emplace_back(0);
    for (const Index margin : r::positions_from(margins[t], t)) needed |= TermSet{1} << margin;
  }
  return result;
}

}  // namespace

// [[Rcpp::export(rng = false)]]
Rcpp::List core_fit_ridge(SEXP design, SEXP family, SEXP options, bool refit_all, SEXP runtime) {
  const Executor executor = r::executor_from(runtime);
  const LinearModel model = r::model_from(design, family);
  const RidgeModel ridge = ridge_from(model, options, executor);
  SEXP given = r::field(options, "lambdas");
  const Vector lambdas =
      Rf_isNull(given) ? default_lambdas(ridge, executor) : Vector(r::vector_view(given));
  const RidgePath path = ridge_path(ridge.model(), ridge.scales(), lambdas, refit_all, executor);
  const Fit fit =
      ridge.restore(fit_ridge(ridge.model(), ridge.scales(), lambdas[path.best()], executor));

  Matrix coefficients(lambdas.size(), model.cols());
  Fit step = fit_of_all_columns(ridge.model());
  for (Index l = 0; l < lambdas.size(); ++l) {
    step.solution.coefficients = path.coefficients.col(l);
    coefficients.row(l) = ridge.restore(step).coefficients();
  }
  return Rcpp::List::create(
      Named("core") = r::fit_to_r(fit), Named("coefficients") = r::to_r(fit.coefficients()),
      Named("dispersion") = model.family().dispersion(fit.loss, fit.copies),
      Named("best") = static_cast<int>(path.best() + 1),
      Named("path_coefficients") = r::matrix_to_r(coefficients),
      Named("path") = Rcpp::List::create(
          Named("lambda") = r::to_r(lambdas), Named("df") = r::to_r(path.effective_df),
          Named("loss") = r::to_r(path.loss), Named("loo") = r::to_r(path.loo),
          Named("squared_error") = r::to_r(path.squared_error)));
}

// [[Rcpp::export(rng = false)]]
Rcpp::List core_ridge_loo(SEXP design, SEXP family, SEXP options, double lambda, bool refit_all,
                          SEXP runtime) {
  const Executor executor = r::executor_from(runtime);
  const RidgeModel ridge = ridge_from(r::model_from(design, family), options, executor);
  Rcpp::NumericVector pointwise(ridge.model().rows(), NA_REAL);
  auto values = r::vector_view(pointwise);
  VectorRef view(values);
  const RidgePath path = ridge_path(ridge.model(), ridge.scales(), Vector::Constant(1, lambda),
                                    refit_all, executor, &view);
  return Rcpp::List::create(Named("pointwise") = pointwise,
                            Named("squared_error") = path.squared_error[0]);
}

// `options` are a ridge fit's, or NULL. Several lambdas are tuned again in each fold.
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
    cross_validate(model.centred(model.typical_values()), held, {}, executor, results);
  } else {
    const RidgeModel ridge = ridge_from(model, options, executor);
    const Vector lambdas = r::vector_view(r::field(options, "lambdas"));
    r::require(lambdas.size() > 0, "a lambda");
    const auto train = [&](const LinearModel& training) {
      const Index best =
          lambdas.size() > 1
              ? ridge_path(training, ridge.scales(), lambdas, refit_all, executor).best()
              : 0;
      return fit_ridge(training, ridge.scales(), lambdas[best], executor);
    };
    cross_validate(ridge.model(), held, train, executor, results);
  }
  Rcpp::CharacterVector statuses(length(results.statuses));
  for (Index k = 0; k < statuses.size(); ++k) statuses[k] = r::status_name(results.statuses[k]);
  return Rcpp::List::create(Named("pointwise") = deviance, Named("mean") = mean,
                            Named("statuses") = statuses);
}

// The draws of each fold's posterior, of which there are none if it is improper.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_fold_draws(SEXP likelihood, SEXP priors, SEXP starts, bool quadratic, int draws,
                           SEXP folds, SEXP seed, SEXP runtime) {
  const Executor executor = r::executor_from(runtime);
  const Posterior posterior = r::posterior_from(likelihood, priors, executor);
  const auto points = r::points_from(starts, posterior);
  const Folds held = folds_from(folds, posterior.likelihood().rows());
  const Seed root = r::seed_from(seed);
  std::vector<BayesFit> fits(held.size());
  executor.run(length(held), kInfinity, [&](Index k) {
    const Posterior rest(posterior.likelihood().without(held[k], executor), posterior.prior());
    fits[k] = fit_bayes(rest, points, quadratic, draws, root.child(k), executor);
  });
  Rcpp::List results(length(fits));
  for (Index k = 0; k < length(fits); ++k) {
    results[k] = Rcpp::List::create(
        Named("draws") = r::matrix_to_r(quadratic ? fits[k].quadratic.draws : fits[k].sample.draws),
        Named("converged") = quadratic || fits[k].sample.converged);
  }
  return results;
}

// [[Rcpp::export(rng = false)]]
double core_count_subsets(SEXP space) { return space_from(space).count(); }

// [[Rcpp::export(rng = false)]]
Rcpp::List core_subsets(SEXP design, SEXP family, SEXP terms, int wanted, SEXP runtime) {
  const LinearModel given = r::model_from(design, family);
  const LinearModel model = given.centred(given.typical_values());
  const SubsetSpace space = space_from(terms);
  r::require(
      length(space.columns(~TermSet{0})) == model.cols() && space.penalties.size() > model.cols(),
      "terms that match its columns");
  const SubsetSummary summary = search_subsets(model, space, wanted, r::executor_from(runtime));

  Matrix inclusion(space.terms(), 4);
  for (Index t = 0; t < space.terms(); ++t) {
    inclusion.row(t) << summary.with[t].weight.log(), summary.without[t].weight.log(),
        summary.with[t].count, summary.without[t].count;
  }
  const bool averaged = model.family().is_least_squares();
  const Fit frame = fit_of_all_columns(model);
  Rcpp::LogicalMatrix chosen(static_cast<int>(space.terms()),
                             static_cast<int>(summary.best.size()));
  Vector weights(length(summary.best));
  Matrix coefficients(model.cols(), averaged ? 1 : length(summary.best));
  if (averaged) coefficients = uncentred(frame, summary.mean_coefficients);
  for (Index k = 0; k < length(summary.best); ++k) {
    const RankedSubset& subset = summary.best[k];
    for (Index t = 0; t < space.terms(); ++t)
      chosen(t, k) = static_cast<int>(subset.terms >> t & 1);
    weights[k] = std::exp(-subset.criterion / 2 - summary.all.weight.log());
    if (!averaged) coefficients.col(k) = uncentred(frame, subset.coefficients);
  }
  return Rcpp::List::create(Named("chosen") = chosen, Named("weights") = r::to_r(weights),
                            Named("coefficients") = r::matrix_to_r(coefficients),
                            Named("inclusion") = r::matrix_to_r(inclusion),
                            Named("count") = summary.all.count,
                            Named("unscored") = summary.unscored);
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector core_stacking(SEXP deviances, SEXP runtime) {
  return r::to_r(stacking_weights(r::matrix_view(deviances), r::executor_from(runtime)));
}
