// The trapezoid rule converges exponentially for a smooth density that dies away (Trefethen and
// Weideman, 2014). It is applied in t, where a point is kGridStretch sinh(t) standard deviations
// along each of the peak's axes, so that few points reach far into the tails.
#include "fit/posterior_grid.h"

#include <cmath>

#include "base/log_sum.h"
#include "linalg/products.h"
#include "linalg/streaming_qr.h"

namespace occam {
namespace {

constexpr double kGridStretch = 3;
constexpr double kGridEnd = 4;  // of t
// Along each axis. Powers of two put the first and last nodes exactly opposite.
constexpr Index kFirstGridCells = 32;
constexpr Index kMostLineCells = 4096;
constexpr Index kMostPlaneCells = 128;
constexpr double kGridTolerance = 1e-6;
constexpr double kMostRimShare = 1e-9;

// The logarithm of the sum, or NaN if the outermost points hold some of it.
double trapezoid_sum(const Posterior& posterior, const Vector& centre, const Matrix& root,
                     Index cells, const Executor& executor) {
  const Index side = cells + 1;
  const Index count = posterior.size() == 1 ? side : side * side;
  const double step = 2 * kGridEnd / static_cast<double>(cells);
  Vector nodes(side);
  Vector log_widths(side);
  for (Index k = 0; k < side; ++k) {
    const double t = static_cast<double>(k) * step - kGridEnd;
    nodes[k] = kGridStretch * std::sinh(t);
    log_widths[k] = std::log(step * kGridStretch * std::cosh(t));
  }
  Matrix standard(count, posterior.size());
  Vector log_weights = Vector::Constant(count, root.diagonal().array().abs().log().sum());
  for (Index i = 0; i < count; ++i) {
    for (Index j = 0, rest = i; j < posterior.size(); ++j, rest /= side) {
      standard(i, j) = nodes[rest % side];
      log_weights[i] += log_widths[rest % side];
    }
  }
  const Matrix points = product(standard, root, executor).rowwise() + centre.transpose();
  const Vector log_masses = posterior.log_densities(points, Scale::free, executor) + log_weights;
  LogSum total;
  LogSum rim;
  for (Index i = 0; i < count; ++i) {
    total.add({log_masses[i], 1});
    if (standard.row(i).cwiseAbs().maxCoeff() >= nodes[cells]) rim.add({log_masses[i], 1});
  }
  return rim.log() - total.log() < std::log(kMostRimShare) ? total.log() : kNaN;
}

}  // namespace

std::optional<double> integrate_on_grid(const Posterior& posterior, const Mode& peak,
                                        const Executor& executor) {
  if (peak.status != ModeStatus::found) return std::nullopt;
  const Matrix root = triangle_of(peak.axes.transpose(), executor);
  const Index most_cells = posterior.size() == 1 ? kMostLineCells : kMostPlaneCells;
  double coarser = kInfinity;
  for (Index cells = kFirstGridCells; cells <= most_cells; cells *= 2) {
    const double sum = trapezoid_sum(posterior, peak.free, root, cells, executor);
    if (std::isnan(sum)) break;
    if (std::abs(sum - coarser) < kGridTolerance) return sum;
    coarser = sum;
  }
  return std::nullopt;
}

}  // namespace occam
