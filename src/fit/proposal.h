// A mixture of multivariate t distributions that approximates a posterior, in free coordinates.
#pragma once

#include <vector>

#include "base/random.h"
#include "base/types.h"
#include "fit/mode.h"

namespace occam {

class Proposal {
 public:
  // From the quadratic approximation at each mode.
  Proposal(const std::vector<Mode>& modes, const Executor& executor);
  // From the mean and covariance of draws, one in each row.
  Proposal(ConstMatrixRef draws, const Executor& executor);

  Matrix draw(Index count, Random& random) const;
  Vector log_densities(ConstMatrixRef points) const;

  // Moves each peak to the weighted mean and covariance of the points that it accounts for.
  void adapt(ConstMatrixRef points, const Vector& weights);

 private:
  struct Peak {
    double share;
    Vector centre;
    Matrix root;  // upper triangular; its cross product is the covariance
  };

  Matrix peak_log_densities(ConstMatrixRef points) const;

  const Executor& executor_;
  std::vector<Peak> peaks_;
};

// The weighted mean of the rows, and the triangle whose cross product is their covariance. The
// weights sum to 1.
std::pair<Vector, Matrix> weighted_moments(ConstMatrixRef points, const Vector& weights,
                                           const Executor& executor);

}  // namespace occam
