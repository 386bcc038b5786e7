#include "score/stacking.h"

#include <algorithm>
#include <cmath>

#include "linalg/streaming_qr.h"
#include "linalg/triangle.h"

namespace occam {

// The maximum of sum(log(P w)) - n sum(w) over w >= 0 has weights that sum to 1. A logarithmic
// barrier keeps them positive as it shrinks, and the Newton steps are damped as self-concordance
// allows. Each is taken relative to the weights, so that tiny ones do no harm.
Vector stacking_weights(ConstMatrixRef deviances, const Executor& executor) {
  const Index models = deviances.cols();
  const auto rows = static_cast<double>(deviances.rows());
  const Matrix densities =
      (-0.5 * (deviances.colwise() - deviances.rowwise().minCoeff())).unaryExpr([](double x) {
        return std::exp(x);
      });
  Vector weights = Vector::Constant(models, 1 / static_cast<double>(models));
  for (int power = 0; power <= 10; power += 2) {
    const double barrier = std::pow(10.0, -power);
    for (int iteration = 0; iteration < 200; ++iteration) {
      executor.checkpoint();
      const Matrix shares =
          (densities * weights).cwiseInverse().asDiagonal() * densities * weights.asDiagonal();
      const Vector gradient =
          (shares.colwise().sum().transpose() - rows * weights).array() + barrier;
      StreamingQr qr(models, executor);
      qr.absorb(shares);
      qr.absorb_diagonal(Vector::Constant(models, std::sqrt(barrier)));
      const Vector whitened = solve_upper_transposed(qr.triangle(), gradient);
      const Vector step = solve_upper(qr.triangle(), whitened);
      // No weight may fall by over 99%, nor the likelihood of any row move far.
      const double reach =
          std::max((shares * step).cwiseAbs().maxCoeff() / 0.5, -step.minCoeff() / 0.99);
      weights.array() *= 1 + step.array() / std::max(1.0, reach);
      if (whitened.squaredNorm() < 1e-2 * barrier) break;
    }
  }
  weights = (weights.array() < 1e-8).select(0.0, weights);
  return weights / weights.sum();
}

}  // namespace occam
