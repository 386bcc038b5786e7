#include "fit/metric.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "linalg/products.h"
#include "linalg/spectral.h"

namespace occam {
namespace {

constexpr Index kMostDirections = 10;

// A symmetric matrix, with the signs of its eigenvalues dropped and the least of them raised.
class Positive {
 public:
  Positive(const Matrix& symmetric, const Executor& executor)
      : spectrum_(symmetric_eigen((symmetric + symmetric.transpose()) / 2, executor)),
        executor_(executor) {
    Vector& values = spectrum_.values;
    values = values.cwiseAbs().cwiseMax(std::max(1e-9 * values.cwiseAbs().maxCoeff(), 1e-100));
  }

  Matrix power(double exponent) const {
    const Vector roots = spectrum_.values.array().pow(exponent / 2);
    return outer_square(spectrum_.vectors * roots.asDiagonal(), executor_);
  }
  double log_determinant() const { return spectrum_.values.array().log().sum(); }
  double condition() const { return spectrum_.values.maxCoeff() / spectrum_.values.minCoeff(); }

 private:
  Spectrum spectrum_;
  const Executor& executor_;
};

// The leading right singular vectors, by subspace iteration.
Matrix principal_directions(const Matrix& x, Random& random, const Executor& executor) {
  if (x.cols() <= kMostDirections) return Matrix::Identity(x.cols(), x.cols());
  Matrix directions(x.cols(), kMostDirections);
  random.fill_normal(directions.data(), directions.size());
  for (int round = 0; round < 3 && directions.cols() > 0; ++round) {
    directions =
        singular_values(cross_product(x, product(x, directions, executor), executor), executor)
            .left;
  }
  return directions;
}

}  // namespace

Metric::Metric(Index size, Index leading)
    : leading_(Matrix::Identity(leading, leading)),
      scales_(Vector::Ones(size - leading)),
      inverse_leading_(leading_) {}

void Metric::mix(const Matrix& mixing, Vector& x) const {
  if (mixing.size() == 0) return;
  Vector before(mixing.rows());
  before.head(leading_.rows()) = x.head(leading_.rows());
  before.tail(directions_.cols()).noalias() = directions_.transpose() * x.tail(scales_.size());
  const Vector change = mixing * before - before;
  x.head(leading_.rows()) += change.head(leading_.rows());
  x.tail(scales_.size()).noalias() += directions_ * change.tail(directions_.cols());
}

Vector Metric::times(Vector x) const {
  mix(mixing_, x);
  x.head(leading_.rows()) = leading_ * x.head(leading_.rows());
  x.tail(scales_.size()).array() *= scales_.array();
  return x;
}

Vector Metric::transposed_times(Vector x) const {
  x.head(leading_.rows()) = leading_.transpose() * x.head(leading_.rows());
  x.tail(scales_.size()).array() *= scales_.array();
  mix(mixing_, x);
  return x;
}

Vector Metric::solve(Vector x) const {
  x.head(leading_.rows()) = inverse_leading_ * x.head(leading_.rows());
  x.tail(scales_.size()).array() /= scales_.array();
  mix(inverse_mixing_, x);
  return x;
}

// Each Hessian is taken along the axes of the one before, until the two nearly agree.
void Metric::fit_curvature(const Target& target, const Matrix& points, const Vector& reach,
                           const Executor& executor) {
  constexpr int kMostRounds = 5;
  constexpr double kSettledCondition = 1e4;
  const Index count = leading_.rows();
  for (int round = 0; round < kMostRounds && count > 0; ++round) {
    Matrix changes(count, count);
    executor.run(count, kInfinity, [&](Index j) {
      Vector direction = Vector::Zero(size());
      direction.head(count) = leading_.col(j);
      DirectionalCurvature curvature(direction, 0.1,
                                     1 / direction.cwiseQuotient(reach).cwiseAbs().maxCoeff());
      Vector sum = curvature.calibrate(target, points.row(0));
      for (Index k = 1; k < points.rows(); ++k) sum += curvature.at(target, points.row(k));
      changes.col(j) = sum.head(count) / points.rows();
    });
    changes += (20 * reach.head(count)).cwiseAbs2().cwiseInverse().asDiagonal() * leading_;
    const Matrix hessian = cross_product(leading_, changes, executor);
    const Vector sds =
        (hessian.diagonal().array() != 0).select(hessian.diagonal().array().abs().rsqrt(), 1.0);
    Matrix scaled = sds.asDiagonal() * hessian * sds.asDiagonal();
    if (!scaled.allFinite()) break;
    scaled.diagonal().setOnes();
    const Positive precision(scaled, executor);
    leading_ = product(leading_ * sds.asDiagonal(), precision.power(-0.5), executor);
    inverse_leading_ =
        product(precision.power(0.5), sds.cwiseInverse().asDiagonal() * inverse_leading_, executor);
    log_leading_ += sds.array().log().sum() - precision.log_determinant() / 2;
    if (precision.condition() < kSettledCondition) break;
  }
  mixing_ = inverse_mixing_ = Matrix();
  log_determinant_ = log_leading_ + scales_.array().log().sum();
}

void Metric::fit_points(Matrix points, Matrix gradients, Random& random, const Executor& executor) {
  if (!std::isfinite(points.squaredNorm() + gradients.squaredNorm())) return;
  const Index count = leading_.rows();
  for (Matrix* values : {&points, &gradients}) values->rowwise() -= values->colwise().mean().eval();
  auto rest = points.rightCols(scales_.size());
  auto rest_gradients = gradients.rightCols(scales_.size());
  const Eigen::ArrayXd ratios =
      rest.colwise().norm().cwiseQuotient(rest_gradients.colwise().norm());
  scales_ = (ratios > 0 && ratios.isFinite()).select(ratios.sqrt(), scales_);
  rest *= scales_.cwiseInverse().asDiagonal();
  rest_gradients *= scales_.asDiagonal();
  // Along a direction that is rightly scaled, the gradient cancels the position.
  directions_ = principal_directions(rest + rest_gradients, random, executor);

  const auto covariance = [&](const Matrix& values, const Matrix& to_whitened) -> Matrix {
    Matrix kept(values.rows(), count + directions_.cols());
    kept.leftCols(count) = product(values.leftCols(count), to_whitened, executor);
    if (directions_.cols() > 0)
      kept.rightCols(directions_.cols()) =
          product(values.rightCols(scales_.size()), directions_, executor);
    return cross_product(kept, kept, executor) + Matrix::Identity(kept.cols(), kept.cols());
  };
  const Positive of_gradients(covariance(gradients, leading_), executor);
  const auto around = [&](const Matrix& outer, const Matrix& inner) {
    return Positive(product(outer, product(inner, outer, executor), executor), executor);
  };
  const Positive mean = around(
      of_gradients.power(-0.5),
      around(of_gradients.power(0.5), covariance(points, inverse_leading_.transpose())).power(0.5));
  mixing_ = mean.power(0.5);
  inverse_mixing_ = mean.power(-0.5);
  log_determinant_ = log_leading_ + scales_.array().log().sum() + mean.log_determinant() / 2;
}

}  // namespace occam
