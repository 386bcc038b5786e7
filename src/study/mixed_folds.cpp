#include "study/mixed_folds.h"

#include <Eigen/Cholesky>
#include <cmath>

#include "model/densities.h"

namespace occam {
namespace {

// A variance of 0 is a stationary point, so the search starts from just inside.
RelativeRoots starting_roots(const GaussianMixedModel& model) {
  constexpr double kInside = 1e-3;
  RelativeRoots roots;
  for (Index f = 0; f < length(model.effects); ++f) {
    const Vector mean_squares =
        (model.effects[f].columns.cwiseAbs2().transpose() * model.precisions) /
        static_cast<double>(model.precisions.size());
    const Matrix inside =
        model.covariances[f] + Matrix((kInside * mean_squares.cwiseInverse()).asDiagonal());
    Matrix& root = roots.emplace_back(inside.llt().matrixL());
    for (Index i = 0; i < root.rows(); ++i) {
      for (Index j = 0; j < i; ++j) {
        if (root(i, j) == 0 && model.terms[f][i] == model.terms[f][j])
          root(i, j) = kInside * root(i, i);
      }
    }
  }
  return roots;
}

Indices training_rows(const Split& split, Index rows) {
  if (split.train) return *split.train;
  std::vector<bool> held(rows);
  for (const Index row : split.test) held[row] = true;
  Indices train;
  for (Index row = 0; row < rows; ++row) {
    if (!held[row]) train.push_back(row);
  }
  return train;
}

MixedModel at_estimates(const GaussianMixedModel& model, const VarianceComponents& estimates,
                        const Vector& residual_sds) {
  const auto normal = [&](Tape& tape, Term mean) {
    return log_density("normal",
                       {tape.data(model.response.data()), mean, tape.data(residual_sds.data())});
  };
  MixedModel result{RowDensities(model.response.size(), normal),
                    model.columns * estimates.coefficients + model.offset, model.effects, true};
  for (Index f = 0; f < length(result.effects); ++f) {
    result.effects[f].columns *= estimates.sigma * estimates.roots[f];
  }
  return result;
}

}  // namespace

std::vector<std::optional<MixedPrediction>> cross_validate(const GaussianMixedModel& model,
                                                           const std::vector<Split>& splits,
                                                           const Indices& groups,
                                                           const Executor& executor) {
  const Vector scales = model.precisions.cwiseSqrt();
  Matrix columns(model.columns.rows(), model.columns.cols() + 1);
  columns << model.columns, model.response - model.offset;
  columns.array().colwise() *= scales.array();
  GroupEffects effects = model.effects;
  for (GroupFactor& factor : effects) factor.columns.array().colwise() *= scales.array();
  const RelativeRoots start = starting_roots(model);

  std::vector<std::optional<MixedPrediction>> predictions(splits.size());
  executor.run(length(splits), kInfinity, [&](Index k) {
    Indices rows = training_rows(splits[k], columns.rows());
    const Index trained = length(rows);
    const auto estimates = refit_variance_components(select_rows(columns, rows),
                                                     select_rows(effects, rows), start, executor);
    if (!estimates) return;
    Indices labels;
    for (const Index row : splits[k].test) {
      rows.push_back(row);
      if (!groups.empty()) labels.push_back(groups[row]);
    }
    const Vector residual_sds = estimates->sigma * scales.cwiseInverse();
    predictions[k] = predict_held_out(at_estimates(model, *estimates, residual_sds).select(rows),
                                      trained, labels, executor);
  });
  return predictions;
}

}  // namespace occam
