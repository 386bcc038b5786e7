#include "model/prior.h"

#include <algorithm>
#include <map>
#include <utility>

#include "linalg/products.h"
#include "model/densities.h"

namespace occam {

Prior::Prior(std::vector<ParameterPrior> parameters, Combinations combinations, JointPriors joint)
    : parameters_(std::move(parameters)),
      combinations_(std::move(combinations)),
      joint_(std::move(joint)) {
  std::map<std::pair<std::string, Index>, Group> groups;
  for (Index j = 0; j < size(); ++j) {
    const ParameterPrior& prior = parameters_[j];
    if (prior.distribution == "flat" || prior.distribution == "conditional") continue;
    Group& group = groups[{prior.distribution, length(prior.arguments)}];
    group.codes.push_back(static_cast<int>(j + 1));
    group.arguments.resize(prior.arguments.size());
    for (Index k = 0; k < length(prior.arguments); ++k) {
      group.arguments[k].push_back(prior.arguments[k]);
    }
  }
  for (auto& [key, members] : groups) {
    const auto group = std::make_shared<Group>(std::move(members));
    Tape tape;
    std::vector<Term> arguments{tape.parameter(0, group->codes.data())};
    for (const std::vector<double>& values : group->arguments) {
      arguments.push_back(tape.data(values.data()));
    }
    group->tape = std::make_unique<TapeLikelihood>(
        tape.compile(occam::log_density(key.first, arguments)), length(group->codes));
    groups_.push_back(group);
  }
}

Prior Prior::without_last_block() const {
  JointPriors rest = joint_;
  rest.effects.pop_back();
  rest.hierarchical = !rest.factors.empty() || !rest.effects.empty();
  return Prior({parameters_.begin(), parameters_.begin() + joint_.effects.back().places.first},
               combinations_, std::move(rest));
}

Matrix Prior::combined(Matrix columns, const Executor& executor) const {
  const auto& [parameters, weights] = combinations_;
  if (parameters.empty()) return columns;
  const auto leading = columns.topRows(weights.cols());
  const Matrix sums =
      columns.cols() == 1 ? Matrix(weights * leading.col(0)) : product(weights, leading, executor);
  for (Index k = 0; k < length(parameters); ++k) columns.row(parameters[k]) = sums.row(k);
  return columns;
}

double Prior::separate_log_density(const Vector& values, Vector& gradient,
                                   const Executor& executor) const {
  gradient.setZero(size());
  double sum = 0;
  for (const auto& group : groups_) sum += group->tape->log_lik(values, gradient, executor);
  return sum;
}

double Prior::log_density(const Vector& theta, Vector& gradient, const Executor& executor) const {
  const auto& [parameters, weights] = combinations_;
  Vector slopes;
  double sum = separate_log_density(combined(theta, executor), slopes, executor);
  if (!parameters.empty())
    gradient.head(weights.cols()) += weights.transpose() * select_elements(slopes, parameters);
  for (const Index j : parameters) slopes[j] = 0;
  gradient += slopes;
  for (const auto& factor : joint_.factors) sum += factor->log_lik(theta, gradient, executor);
  return sum;
}

// The independent priors' Hessian is diagonal, so one pair of gradients gives all of it.
Matrix Prior::information(const Vector& theta, const Directions& directions,
                          const Executor& executor) const {
  const Vector at = combined(theta, executor);
  const Matrix columns = combined(directions.columns, executor);
  const Vector steps = (columns * directions.steps.asDiagonal())
                           .cwiseAbs()
                           .rowwise()
                           .maxCoeff()
                           .cwiseMax(1e-9 * at.cwiseAbs());
  Vector above;
  Vector below;
  separate_log_density(at + steps, above, executor);
  separate_log_density(at - steps, below, executor);
  const Vector diagonal =
      (steps.array() > 0).select((below - above).array() / (2 * steps.array()), 0.0);
  Matrix sum = cross_product(columns, diagonal.asDiagonal() * columns, executor);
  for (const auto& factor : joint_.factors) sum += factor->information(theta, directions, executor);
  return sum;
}

Vector Prior::log_densities(ConstMatrixRef draws, const Executor& executor) const {
  const Matrix at = combined(draws.transpose(), executor).transpose();
  Vector sums = Vector::Zero(draws.rows());
  for (const auto& group : groups_) sums += group->tape->margins_over(at, executor).by_draw;
  for (const auto& factor : joint_.factors) sums += factor->margins_over(draws, executor).by_draw;
  return sums;
}

}  // namespace occam
