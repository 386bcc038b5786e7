#include "model/posterior.h"

#include <algorithm>
#include <cmath>

#include "linalg/products.h"

namespace occam {
namespace {

// A parameter at a free coordinate: a logarithm for one bound, and log odds for two.
struct Mapped {
  double value;
  double slope = 1;
  double log_jacobian_slope = 0;      // d log|slope|
  double log_jacobian_curvature = 0;  // its derivative in turn
};

Mapped map(double free, const ParameterPrior& bounds) {
  if (!bounds.is_bounded()) return {free};
  if (bounds.upper == kInfinity) return {bounds.lower + std::exp(free), std::exp(free), 1};
  if (bounds.lower == -kInfinity) return {bounds.upper - std::exp(free), -std::exp(free), 1};
  const double width = bounds.upper - bounds.lower;
  const double near = 1 / (1 + std::exp(std::abs(free)));
  const double logistic_slope = near * (1 - near);
  return {free < 0 ? bounds.lower + width * near : bounds.upper - width * near,
          width * logistic_slope, std::copysign(1 - 2 * near, -free), -2 * logistic_slope};
}

double unmap(double value, const ParameterPrior& bounds) {
  if (!bounds.is_bounded()) return value;
  return (bounds.lower > -kInfinity ? std::log(value - bounds.lower) : 0) +
         (bounds.upper == kInfinity
              ? 0
              : std::log(bounds.upper - value) * (bounds.lower > -kInfinity ? -1 : 1));
}

}  // namespace

Matrix Posterior::to_own(Matrix free) const {
  for (Index j = 0; j < size(); ++j) {
    free.col(j) = free.col(j).unaryExpr([&](double x) { return map(x, prior_[j]).value; });
  }
  return free;
}

Matrix Posterior::to_free(Matrix own) const {
  for (Index j = 0; j < size(); ++j) {
    own.col(j) = own.col(j).unaryExpr([&](double x) { return unmap(x, prior_[j]); });
  }
  return own;
}

Vector Posterior::slopes(const Vector& free) const {
  Vector result(size());
  for (Index j = 0; j < size(); ++j) result[j] = map(free[j], prior_[j]).slope;
  return result;
}

double Posterior::log_density(const Vector& free, Scale scale, Vector& gradient,
                              const Executor& executor) const {
  executor.checkpoint();
  const Vector theta = to_own(free.transpose()).transpose();
  gradient.setZero(size());
  double sum = likelihood_->log_lik(theta, gradient, executor);
  sum += prior_.log_density(theta, gradient, executor);
  for (Index j = 0; j < size(); ++j) {
    if (!prior_[j].is_bounded()) continue;
    const Mapped mapped = map(free[j], prior_[j]);
    gradient[j] *= mapped.slope;
    if (scale == Scale::own) continue;
    sum += std::log(std::abs(mapped.slope));
    gradient[j] += mapped.log_jacobian_slope;
  }
  return std::isfinite(sum) && gradient.allFinite() ? sum : -kInfinity;
}

Vector Posterior::log_densities(ConstMatrixRef free, Scale scale, const Executor& executor) const {
  const Matrix own = to_own(free);
  Vector sums =
      likelihood_->margins_over(own, executor).by_draw + prior_.log_densities(own, executor);
  for (Index j = 0; j < size() && scale == Scale::free; ++j) {
    if (!prior_[j].is_bounded()) continue;
    sums += free.col(j).unaryExpr(
        [&](double x) { return std::log(std::abs(map(x, prior_[j]).slope)); });
  }
  return sums.array().isFinite().select(sums, -kInfinity);
}

Matrix Posterior::information(const Vector& free, Scale scale, const Vector& gradient,
                              const Matrix& directions, const Executor& executor) const {
  Directions own{slopes(free).asDiagonal() * directions, Vector(directions.cols())};
  for (Index k = 0; k < directions.cols(); ++k) {
    own.steps[k] = 1e-4 / std::max(1.0, bounded_reach(directions.col(k)));
  }
  // The part that comes from the curvature of the mapping, and from its Jacobian.
  Vector diagonal(size());
  for (Index j = 0; j < size(); ++j) {
    const Mapped mapped = map(free[j], prior_[j]);
    diagonal[j] = scale == Scale::own
                      ? -gradient[j] * mapped.log_jacobian_slope
                      : (mapped.log_jacobian_slope - gradient[j]) * mapped.log_jacobian_slope -
                            mapped.log_jacobian_curvature;
  }
  const Vector theta = to_own(free.transpose()).transpose();
  return likelihood_->information(theta, own, executor) + prior_.information(theta, own, executor) +
         cross_product(directions, diagonal.asDiagonal() * directions, executor);
}

double Posterior::bounded_reach(ConstVectorRef direction) const {
  double reach = 0;
  for (Index j = 0; j < size(); ++j) {
    if (prior_[j].is_bounded()) reach = std::max(reach, std::abs(direction[j]));
  }
  return reach;
}

}  // namespace occam
