// A mixture of multivariate t distributions that approximates a posterior, in free coordinates.
#pragma once

#include <utility>
#include <vector>

#include "base/executor.h"
#include "base/random.h"
#include "base/types.h"

namespace occam {

class Proposal {
 public:
  explicit Proposal(const Executor& executor) : executor_(executor) {}

  // A A' is the component's covariance, for the `axes` A. Shares are relative. A fixed component is
  // not adapted.
  void add(double share, const Vector& centre, const Matrix& axes, bool fixed = false);
  // With the mean and covariance of some points, one in each row.
  void add_fitted(double share, ConstMatrixRef points, bool fixed = false);

  Index components() const { return length(components_); }
  Matrix draw(Index count, Random& random) const;
  Vector log_densities(ConstMatrixRef points) const;
  // For each point, the chance that it came from each component.
  Matrix responsibilities(ConstMatrixRef points) const;

  // These take points drawn from it, and their importance weights, which sum to 1.
  // Moves each component to the points that it accounts for (Cappe et al., 2008).
  void adapt(ConstMatrixRef points, const Vector& weights);
  // Adds components at the points of greatest weight (Raftery and Bao, 2010).
  void grow(ConstMatrixRef points, const Vector& weights);

  // The share below which none of this many components is allowed to fall.
  static double least_share(Index components);

 private:
  struct Component {
    double share;
    bool fixed;
    Vector centre;
    Matrix root;  // upper triangular; its cross product is the covariance
    Matrix inverse_root;
  };

  Vector squared_distances(const Component& component, ConstMatrixRef points) const;
  Matrix component_log_densities(ConstMatrixRef points) const;
  double total_share() const;
  void drop_last_if_degenerate();

  const Executor& executor_;
  std::vector<Component> components_;
};

// The weighted mean of the rows, and the triangle whose cross product is their covariance. The
// weights sum to 1.
std::pair<Vector, Matrix> weighted_moments(ConstMatrixRef points, const Vector& weights,
                                           const Executor& executor);

// The root of a covariance that is `share` of the first's, and the rest the second's.
Matrix blend_roots(const Matrix& first, const Matrix& second, double share,
                   const Executor& executor);

}  // namespace occam
