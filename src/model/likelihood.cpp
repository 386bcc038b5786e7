#include "model/likelihood.h"

#include <cmath>

#include "linalg/products.h"

namespace occam {

Matrix Likelihood::information(const Vector& theta, const Directions& directions,
                               const Executor& executor) const {
  constexpr int kTries = 5;
  Matrix changes(theta.size(), directions.columns.cols());
  for (Index k = 0; k < changes.cols(); ++k) {
    double step = directions.steps[k];
    for (int attempt = 0; attempt < kTries; ++attempt, step /= 100) {
      executor.checkpoint();
      Vector above = Vector::Zero(theta.size());
      Vector below = above;
      const double sum = log_lik(theta + step * directions.columns.col(k), above, executor) +
                         log_lik(theta - step * directions.columns.col(k), below, executor);
      changes.col(k) = (below - above) / (std::isfinite(sum) ? 2 * step : kNaN);
      if (changes.col(k).allFinite()) break;
    }
  }
  const Matrix projected = cross_product(directions.columns, changes, executor);
  return (projected + projected.transpose()) / 2;
}

}  // namespace occam
