// Many independent integrals at once, each over a few standardised effects, by adaptive quadrature.
// It needs only the integrands' values, so an integrand may itself be an integral.
#pragma once

#include <functional>

#include "base/executor.h"
#include "fit/normal_rule.h"

namespace occam {

class AdaptiveQuadrature {
 public:
  // Takes a point for each integral, one in each row, and gives the logs of the integrands there.
  using Integrand = std::function<Vector(const Matrix& points)>;

  AdaptiveQuadrature(Index integrals, Index dimensions);

  // The logs of the integrals. Each call starts from the centres and axes that the last one found.
  Vector integrate(const Integrand& integrand, const NormalRule& rule, const Executor& executor);

 private:
  Index dimensions() const { return centres_.cols(); }
  Matrix points(const Vector& offset) const;
  // Fits a quadratic through the integrand's values about each centre. True if none had far to
  // move.
  bool adapt(const Integrand& integrand);
  bool move(Index k, const Vector& slopes, Matrix& curvature);

  Matrix centres_;
  Matrix axes_;  // each integral's upper triangle, column by column in its row
  Matrix last_centres_;
  Vector last_heights_;
};

}  // namespace occam
