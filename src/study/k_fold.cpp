#include "study/k_fold.h"

#include "fit/maximum_likelihood.h"

namespace occam {
namespace {

void score_fold(const LinearModel& model, const Indices& fold, const Fit& fit,
                const Executor& executor, FoldResults& results) {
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
  for (const Index k : inestimable_rows(test, fit, executor)) {
    results.deviance[fold[k]] = results.mean[fold[k]] = kNaN;
  }
}

}  // namespace

void cross_validate(const LinearModel& model, const Folds& folds, const Trainer& trainer,
                    const Executor& executor, FoldResults& results) {
  results.statuses.resize(folds.size());
  const auto score = [&](Index k, const Fit& fit) {
    results.statuses[k] = fit.status;
    score_fold(model, folds[k], fit, executor, results);
  };
  if (!trainer && model.family().is_least_squares()) {
    // Fits are held to be scored on threads, and each has a triangle.
    const Index batch = std::min<Index>(16, kHeldValues / (model.cols() * model.cols() + 1));
    std::vector<Fit> fits;
    for_each_training_set(model, folds, executor, [&](Index k, const FirstRegression& regression) {
      fits.push_back(least_squares_fit(model, regression, executor));
      if (length(fits) < batch && k + 1 < length(folds)) return;
      const double work = linear_work(model) * static_cast<double>(length(fits) * length(folds[k]));
      executor.run(length(fits), work, [&](Index i) { score(k + 1 - length(fits) + i, fits[i]); });
      fits.clear();
    });
    return;
  }
  const LinearModel cached = model.cached_if_small();
  const double work =
      10 * quadratic_work(model) * static_cast<double>(model.rows() * length(folds));
  executor.run(length(folds), trainer ? kInfinity : work, [&](Index k) {
    const LinearModel training = cached.without(folds[k]);
    score(k, trainer ? trainer(training) : fit_maximum_likelihood(training, executor));
  });
}

}  // namespace occam
