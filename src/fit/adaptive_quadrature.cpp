#include "fit/adaptive_quadrature.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>

#include "simd/kernels.h"

namespace occam {
namespace {

constexpr int kMostRounds = 40;
constexpr double kSettledShift = 0.5;  // in standard deviations
constexpr double kSettledStretch = 1.4;
constexpr double kMostGrowth = 4;   // of an axis, in one round
constexpr double kLongestMove = 4;  // or as long as the centre is far from 0
constexpr double kClearFall = 1;

Vector exponentials(Vector x) {
  simd::kernels().exp(x.data(), x.size(), x.data());
  return x;
}

}  // namespace

AdaptiveQuadrature::AdaptiveQuadrature(Index integrals, Index dimensions)
    : centres_(Matrix::Zero(integrals, dimensions)),
      axes_(Matrix::Zero(integrals, dimensions * dimensions)) {
  for (Index j = 0; j < dimensions; ++j) axes_.col(j * dimensions + j).setOnes();
}

Matrix AdaptiveQuadrature::points(const Vector& offset) const {
  Matrix result = centres_;
  for (Index j = 0; j < dimensions(); ++j) {
    if (offset[j] != 0) result += offset[j] * axes_.middleCols(j * dimensions(), dimensions());
  }
  return result;
}

// A Newton step, where `curvature` is the negative Hessian along the axes.
bool AdaptiveQuadrature::move(Index k, const Vector& slopes, Matrix& curvature) {
  const Index size = dimensions();
  const double least = 1 / (kMostGrowth * kMostGrowth);
  const Vector diagonal = curvature.diagonal().cwiseAbs().cwiseMax(least);
  curvature.diagonal() = diagonal;
  if (Eigen::LLT<Eigen::Ref<Matrix>>(curvature).info() != Eigen::Success)
    curvature = diagonal.cwiseSqrt().asDiagonal();
  // With its factor L, the new axes are A L^-T, and the step along them is L^-1 slopes.
  Vector shift = slopes;
  bool settled = true;
  for (Index j = 0; j < size; ++j) {
    auto axis = axes_.row(k).segment(j * size, size);
    for (Index i = 0; i < j; ++i) {
      axis -= curvature(j, i) * axes_.row(k).segment(i * size, size);
      shift[j] -= curvature(j, i) * shift[i];
      settled = settled && std::abs(curvature(j, i)) < kSettledShift;
    }
    axis /= curvature(j, j);
    shift[j] /= curvature(j, j);
    settled = settled && std::abs(shift[j]) < kSettledShift &&
              std::max(curvature(j, j), 1 / curvature(j, j)) < kSettledStretch;
  }
  Vector step = Vector::Zero(size);
  for (Index j = 0; j < size; ++j) step += shift[j] * axes_.row(k).segment(j * size, size);
  centres_.row(k) +=
      step * std::min(1.0, std::max(kLongestMove, centres_.row(k).norm()) / step.norm());
  return settled;
}

bool AdaptiveQuadrature::adapt(const Integrand& integrand) {
  const Index size = dimensions();
  const Vector heights = integrand(centres_);
  Matrix slopes(heights.size(), size);
  Matrix curvatures(heights.size(), size * size);
  for (Index j = 0; j < size; ++j) {
    for (Index i = j; i >= 0; --i) {
      Vector offset = Vector::Unit(size, j);
      offset[i] = 1;
      const Vector above = integrand(points(offset));
      const Vector below = integrand(points(-offset));
      auto fall = curvatures.col(i * size + j);
      fall = 2 * heights - above - below;
      if (i == j) {
        slopes.col(j) = (above - below) / 2;
        continue;
      }
      fall = (fall - curvatures.col(i * size + i) - curvatures.col(j * size + j)) / 2;
      curvatures.col(j * size + i) = fall;
    }
  }
  bool settled = true;
  Matrix curvature(size, size);
  Vector slope(size);
  for (Index k = 0; k < heights.size(); ++k) {
    if (last_heights_[k] > -kInfinity && !(heights[k] > last_heights_[k] - kClearFall)) {
      centres_.row(k) = (centres_.row(k) + last_centres_.row(k)) / 2;
      settled = false;
      continue;
    }
    if (!std::isfinite(heights[k])) continue;
    last_heights_[k] = heights[k];
    last_centres_.row(k) = centres_.row(k);
    if (curvatures.row(k).allFinite()) {
      Eigen::Map<Vector>(curvature.data(), curvature.size()) = curvatures.row(k);
      slope = slopes.row(k);
      settled = move(k, slope, curvature) && settled;
    } else {
      axes_.row(k) /= kMostGrowth;
      settled = false;
    }
  }
  return settled;
}

Vector AdaptiveQuadrature::integrate(const Integrand& integrand, const NormalRule& rule,
                                     const Executor& executor) {
  last_centres_ = centres_;
  last_heights_.setConstant(centres_.rows(), -kInfinity);
  for (int round = 0; round < kMostRounds && !adapt(integrand); ++round) executor.checkpoint();

  Vector largest = Vector::Constant(centres_.rows(), std::numeric_limits<double>::lowest());
  Vector sums = Vector::Zero(centres_.rows());
  Vector node(dimensions());
  for (Index point = 0; point < rule.points(dimensions()); ++point) {
    executor.checkpoint();
    const double log_weight = rule.point(point, node);
    Vector logs = integrand(points(node)).array() + log_weight;
    // A mean outside its range gives NaN, and no likelihood.
    logs = logs.array().isNaN().select(-kInfinity, logs);
    const Vector raised = largest.cwiseMax(logs);
    sums = sums.cwiseProduct(exponentials(largest - raised)) + exponentials(logs - raised);
    largest = raised;
  }
  Vector result = largest.array() + sums.array().log();
  for (Index j = 0; j < dimensions(); ++j)
    result.array() += axes_.col(j * dimensions() + j).array().log() + std::log(2 * kPi) / 2;
  return result;
}

}  // namespace occam
