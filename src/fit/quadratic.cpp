#include "fit/quadratic.h"

#include <cmath>

#include "linalg/products.h"
#include "simd/blocks.h"

namespace occam {

QuadraticDraws draw_quadratic(const Posterior& posterior, const Mode& mode, Index count, Seed seed,
                              const Executor& executor) {
  constexpr Index kMostRounds = 100;
  const Matrix centre = posterior.to_own(mode.free.transpose());
  const Matrix axes = posterior.slopes(mode.free).asDiagonal() * mode.axes;
  Random random(seed);
  QuadraticDraws result{Matrix(count, posterior.size()), 0, 0, {}};
  Vector log_ratios(count);
  Index kept = 0;
  Index tried = 0;
  for (Index round = 0; kept < count; ++round) {
    if (round == kMostRounds) return {};
    Matrix noise(round == 0 ? count : std::max<Index>(count / 4, 100), posterior.size());
    random.fill_normal(noise.data(), noise.size());
    const Matrix points = product(noise, axes.transpose(), executor).rowwise() + centre.row(0);
    // A point out of bounds has no free coordinates, and so no density.
    const Matrix free = posterior.to_free(points);
    const Vector densities = posterior.log_densities(free, Scale::own, executor);
    for (Index i = 0; i < points.rows() && kept < count; ++i, ++tried) {
      if (densities[i] == -kInfinity || !free.row(i).allFinite()) continue;
      result.draws.row(kept) = points.row(i);
      log_ratios[kept++] = densities[i] + 0.5 * noise.row(i).squaredNorm();
    }
  }
  const Vector weights = simd::normalise_log_weights(log_ratios);
  result.impossible_share = 1 - static_cast<double>(count) / static_cast<double>(tried);
  result.efficiency = 1 / (weights.squaredNorm() * static_cast<double>(count));
  result.shifts = (result.draws.transpose() * weights - centre.transpose())
                      .cwiseQuotient(axes.rowwise().norm());
  return result;
}

}  // namespace occam
