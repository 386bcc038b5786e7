// A square root A of a guess at a target's covariance, A A'. It is dense in the leading coordinates
// and diagonal in the others, save along a few directions, so that its cost is linear in those.
#pragma once

#include "base/executor.h"
#include "base/random.h"
#include "fit/target.h"

namespace occam {

class Metric {
 public:
  explicit Metric(Matrix axes) : leading_(std::move(axes)) {}
  // The identity.
  Metric(Index size, Index leading);

  Index size() const { return leading_.rows() + scales_.size(); }
  const Matrix& leading_axes() const { return leading_; }
  Vector times(Vector x) const;
  Vector transposed_times(Vector x) const;

  // These need a metric that began as the identity.
  Vector solve(Vector x) const;
  double log_determinant() const { return log_determinant_; }

  // Fits the leading axes to the mean curvature at some points, one in each row. No step in a
  // coordinate exceeds its `reach`, nor any standard deviation twenty times that.
  void fit_curvature(const Target& target, const Matrix& points, const Vector& reach,
                     const Executor& executor);
  // Fits the rest to some points and the gradients there. The covariance is the geometric mean of
  // the points' own and the inverse of the gradients', as in the nutpie sampler. For a
  // normal target that is exact, however the points lie.
  void fit_points(Matrix points, Matrix gradients, Random& random, const Executor& executor);

 private:
  void mix(const Matrix& mixing, Vector& x) const;

  // A = diag(leading, scales) (I + U (mixing - I) U'), where U = diag(I, directions) is
  // orthonormal.
  Matrix leading_;
  Vector scales_;
  Matrix directions_;
  Matrix mixing_;  // symmetric; empty for the identity
  Matrix inverse_leading_;
  Matrix inverse_mixing_;
  double log_leading_ = 0;
  double log_determinant_ = 0;
};

}  // namespace occam
