#include "fit/effects_mode.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace occam {
namespace {

constexpr int kMostEffectSteps = 500;
constexpr double kLeastEffectGain = 1e-15;  // twice the gain that a Newton step promises

}  // namespace

EffectsMode::EffectsMode(const MixedModel& model, Index observed, const Executor& executor)
    : model_(model),
      executor_(executor),
      observed_(model.densities.select(Range{0, observed}.indices())),
      loadings_(transposed_design(model.effects)),
      effects_(Vector::Zero(loadings_.rows())),
      predictors_(model.fixed) {
  const Vector start = log_densities(predictors_);
  for (Index row = 0; row < observed; ++row) {
    if (!std::isfinite(start[row])) impossible_.push_back(row);
  }
  for (int steps = 0; steps < kMostEffectSteps && !converged_; ++steps) {
    executor.checkpoint();
    factorise();
    if (hessian_.info() != Eigen::Success) return;
    const Vector gradient = loadings_ * slopes(predictors_) - effects_;
    const Vector step = hessian_.solve(gradient);
    const double gain = gradient.dot(step);
    if (gain >= kLeastEffectGain && !take_step(step)) return;
    converged_ = gain < kLeastEffectGain || model.gaussian;
  }
}

Vector EffectsMode::of_observed(Vector values) const {
  values.conservativeResizeLike(Vector::Zero(model_.rows()));
  for (const Index row : impossible_) values[row] = 0;
  return values;
}

Vector EffectsMode::log_densities(const Vector& predictors) const {
  return of_observed(observed_.values(predictors.head(observed_.rows()), executor_));
}

Vector EffectsMode::slopes(const Vector& predictors) const {
  return of_observed(observed_.slopes(predictors.head(observed_.rows()), executor_));
}

// Second derivatives are central differences of exact slopes, over a share of the predictor's prior
// SD. For a quadratic any step is exact, and a long one rounds least.
void EffectsMode::factorise() {
  Eigen::ArrayXd prior_variances = Eigen::ArrayXd::Zero(model_.rows());
  for (const GroupFactor& factor : model_.effects) {
    prior_variances += factor.columns.rowwise().squaredNorm().array();
  }
  const Vector above = predictors_.array() + (model_.gaussian ? 1 : 1e-4) * prior_variances.sqrt();
  const Vector below = 2 * predictors_ - above;
  const Eigen::ArrayXd widths = above - below;
  information_ = (widths > 0).select((slopes(below) - slopes(above)).array() / widths, 0.0);

  SparseMatrix identity(effects_.size(), effects_.size());
  identity.setIdentity();
  for (int attempt = 0; attempt < 2; ++attempt) {
    const SparseMatrix weighted = loadings_ * information_.asDiagonal();
    hessian_.compute(SparseMatrix(weighted * loadings_.transpose()) + identity);
    if (hessian_.info() == Eigen::Success) return;
    // Mixtures and heavy tails are not log-concave away from the mode.
    information_ = information_.cwiseMax(0);
  }
}

bool EffectsMode::take_step(const Vector& step) {
  const Vector terms = log_densities(predictors_);
  const double rounding = 1e-12 * (1 + terms.cwiseAbs().sum());
  const double before = terms.sum() - effects_.squaredNorm() / 2;
  for (int halvings = 0; halvings < 100; ++halvings) {
    const Vector effects = effects_ + std::ldexp(1.0, -halvings) * step;
    const Vector predictors = model_.fixed + loadings_.transpose() * effects;
    const double after = log_densities(predictors).sum() - effects.squaredNorm() / 2;
    if (model_.gaussian || after >= before - rounding) {
      effects_ = effects;
      predictors_ = predictors;
      return true;
    }
  }
  return false;
}

Vector EffectsMode::log_pivots() const {
  const Vector pivots = hessian_.matrixL().nestedExpression().diagonal();
  return hessian_.permutationPinv() * Vector(pivots.array().log());
}

// |L^-1 a|^2 for each row's loadings a. A row's effects are all linked in the Hessian's pattern, so
// the solution lies on one path up the elimination tree.
Vector EffectsMode::predictor_variances() const {
  const SparseMatrix& lower = hessian_.matrixL().nestedExpression();
  Vector variances = Vector::Zero(model_.rows() - observed_.rows());
  Vector rest = Vector::Zero(effects_.size());
  for (Index k = 0; k < variances.size(); ++k) {
    executor_.checkpoint();
    Index node = rest.size();
    for (SparseMatrix::InnerIterator it(loadings_, observed_.rows() + k); it; ++it) {
      const Index place = hessian_.permutationP().indices()[it.row()];
      rest[place] = it.value();
      node = std::min(node, place);
    }
    while (node < rest.size()) {
      SparseMatrix::InnerIterator it(lower, node);
      const double solved = std::exchange(rest[node], 0) / it.value();
      variances[k] += solved * solved;
      node = ++it ? it.row() : rest.size();
      for (; it; ++it) rest[it.row()] -= it.value() * solved;
    }
  }
  return variances;
}

}  // namespace occam
