#include "study/k_fold.h"

#include "fit/maximum_likelihood.h"
#include "study/ridge_path.h"

namespace occam {
namespace {

void score_fold(const LinearModel& model, const Folds& folds, Index k, const Fit& fit,
                const Executor& executor, FoldResults& results) {
  const Indices& fold = folds[k];
  results.statuses[k] = fit.status;
  for (const Index row : fold) results.deviance[row] = results.mean[row] = kNaN;
  if (fit.status == FitStatus::failed) return;
  const Family& family = model.family();
  const double dispersion = family.dispersion(fit.loss, fit.copies);
  const LinearModel test = model.subset(fold);
  test.select(fit.solution.kept)
      .for_each_block(executor, linear_work(model), [&](const Rows& rows) {
        const Block eta = limiting_predictor(fit, rows);
        const Block deviance =
            family.deviance(rows.outcomes, family.fixed_terms(rows.outcomes), eta, dispersion);
        const Block mean = family.link().mean(eta) + fit.centre.response;
        for (Index i = 0; i < rows.range.size(); ++i) {
          results.deviance[fold[rows.range.begin + i]] = deviance[i];
          results.mean[fold[rows.range.begin + i]] = mean[i];
        }
      });
  for (const Index i : inestimable_rows(test, fit, executor)) {
    results.deviance[fold[i]] = results.mean[fold[i]] = kNaN;
  }
}

}  // namespace

void cross_validate(const LinearModel& model, const Folds& folds, const Executor& executor,
                    FoldResults& results) {
  results.statuses.resize(folds.size());
  const LinearModel centred = model.centred(model.typical_values());
  if (model.family().is_least_squares()) {
    // Fits are held to be scored on threads, and each has a triangle.
    const Index batch = std::min<Index>(16, kHeldValues / (model.cols() * model.cols() + 1));
    std::vector<Fit> fits;
    for_each_training_set(
        centred, folds, executor, [&](Index k, const FirstRegression& regression) {
          fits.push_back(least_squares_fit(centred, regression, executor));
          if (length(fits) < batch && k + 1 < length(folds)) return;
          const double work =
              linear_work(model) * static_cast<double>(length(fits) * length(folds[k]));
          executor.run(length(fits), work, [&](Index i) {
            score_fold(centred, folds, k + 1 - length(fits) + i, fits[i], executor, results);
          });
          fits.clear();
        });
    return;
  }
  const LinearModel cached = centred.cached_if_small();
  const double work =
      10 * quadratic_work(model) * static_cast<double>(model.rows() * length(folds));
  executor.run(length(folds), work, [&](Index k) {
    const Fit fit = fit_maximum_likelihood(cached.without(folds[k]), executor);
    score_fold(centred, folds, k, fit, executor, results);
  });
}

void cross_validate_ridge(const RidgeModel& ridge, const RidgeGrid& grid, bool refit_all,
                          const Folds& folds, const Executor& executor, FoldResults& results) {
  results.statuses.resize(folds.size());
  const LinearModel cached = ridge.model().cached_if_small();
  executor.run(length(folds), kInfinity, [&](Index k) {
    const LinearModel training = cached.without(folds[k]);
    const double lambda = best_lambda(training, ridge.scales(), grid, refit_all, executor);
    const Fit fit = fit_ridge(training, ridge.scales(), lambda, executor);
    score_fold(ridge.model(), folds, k, fit, executor, results);
  });
}

Vector fold_lambdas(const RidgeModel& ridge, const RidgeGrid& grid, bool refit_all,
                    const Folds& folds, const Executor& executor) {
  Vector best(length(folds));
  executor.run(length(folds), kInfinity, [&](Index k) {
    best[k] =
        best_lambda(ridge.model().without(folds[k]), ridge.scales(), grid, refit_all, executor);
  });
  return best;
}

std::vector<Sample> sample_folds(const Posterior& posterior, const Starts& starts, Index count,
                                 const Folds& folds, Seed seed, const Executor& executor) {
  std::vector<Sample> samples(folds.size());
  executor.run(length(folds), kInfinity, [&](Index k) {
    const Posterior rest(posterior.likelihood().without(folds[k], executor), posterior.prior());
    samples[k] = sample_posterior(rest, starts, count, seed.child(k), executor);
  });
  return samples;
}

}  // namespace occam
