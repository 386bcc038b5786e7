#include "fit/density_table.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace occam {
namespace {

constexpr double kNegligibleFall = 25;
constexpr double kImpossible = -1e100;  // a log density that arithmetic can still handle
constexpr double kLowestHeight = -700;  // whose exponential is not yet 0
constexpr double kLevelRise = 1e-6;     // a cell whose log density changes less is uniform

}  // namespace

DensityTable::DensityTable(Vector grid, const LogDensity& log_density) : grid_(std::move(grid)) {
  constexpr int kMostRefinements = 12;
  for (int round = 0;; ++round) {
    log_heights_ = log_density(grid_);
    log_heights_ = (log_heights_.array() > kImpossible).select(log_heights_, kImpossible);
    log_top_ = log_heights_.maxCoeff();
    log_heights_.array() -= log_top_;
    if (round == kMostRefinements || !refine()) break;
  }
  log_heights_ = log_heights_.cwiseMax(kLowestHeight);
  cumulative_.assign(1, 0);
  for (Index i = 1; i < grid_.size(); ++i) {
    const double rise = log_heights_[i] - log_heights_[i - 1];
    const double shape = rise == 0 ? 1 : std::expm1(rise) / rise;
    cumulative_.push_back(cumulative_.back() +
                          (grid_[i] - grid_[i - 1]) * std::exp(log_heights_[i - 1]) * shape);
  }
}

// The second derivative of the log density at each point of the table, and 0 at its ends.
Eigen::ArrayXd DensityTable::point_curvatures() const {
  const Index cells = grid_.size() - 1;
  const Eigen::ArrayXd widths = grid_.tail(cells) - grid_.head(cells);
  const Eigen::ArrayXd slopes =
      (log_heights_.tail(cells) - log_heights_.head(cells)).array() / widths;
  Eigen::ArrayXd curvatures = Eigen::ArrayXd::Zero(cells + 1);
  curvatures.segment(1, cells - 1) = 2 * (slopes.tail(cells - 1) - slopes.head(cells - 1)) /
                                     (widths.tail(cells - 1) + widths.head(cells - 1));
  return curvatures;
}

// With the mean gap between each cell's straight line and the curve put back.
double DensityTable::log_mass() const {
  const Eigen::ArrayXd curvatures = point_curvatures();
  double mass = 0;
  for (Index i = 0; i + 1 < grid_.size(); ++i) {
    const double width = grid_[i + 1] - grid_[i];
    const double gap = -(curvatures[i] + curvatures[i + 1]) * width * width / 24;
    // Only a cell without mass is left so coarse that the gap is large.
    mass += (cumulative_[i + 1] - cumulative_[i]) * (1 + std::clamp(gap, -1.0, 1.0));
  }
  return log_top_ + std::log(mass);
}

// Splits the cells that a straight line fits badly, and that could hold mass: a narrow peak shows
// between two low points as a sharp bend. False if there are none.
bool DensityTable::refine() {
  constexpr double kTolerance = 1e-4;  // of the log density at the top; more is allowed lower down
  constexpr double kMostPieces = 16;
  const Index cells = grid_.size() - 1;
  const Eigen::ArrayXd widths = grid_.tail(cells) - grid_.head(cells);
  const Eigen::ArrayXd curvatures = point_curvatures().abs();
  std::vector<double> points;
  for (Index i = 0; i < cells; ++i) {
    const double bulge = std::max(curvatures[i], curvatures[i + 1]) * widths[i] * widths[i] / 8;
    const double depth = -std::max(log_heights_[i], log_heights_[i + 1]);
    const double excess = bulge / (kTolerance * (1 + depth));
    const bool coarse = excess > 2 && depth - 2 * bulge < kNegligibleFall;
    const double pieces = coarse ? std::min(std::ceil(std::sqrt(excess)), kMostPieces) : 1;
    for (int k = 0; k < pieces; ++k) points.push_back(grid_[i] + widths[i] * k / pieces);
  }
  if (length(points) == cells) return false;
  points.push_back(grid_[cells]);
  grid_ = Eigen::Map<Vector>(points.data(), length(points));
  return true;
}

// The inner points that are higher than their neighbours, the highest first.
Indices DensityTable::peaks() const {
  constexpr double kRounding = 1e-9;
  const Index last = grid_.size() - 1;
  Index highest = 0;
  log_heights_.segment(1, last - 1).maxCoeff(&highest);
  Indices peaks{++highest};
  for (Index i = 1; i < last; ++i) {
    const double height = log_heights_[i];
    if (std::abs(i - highest) > 1 && height > log_heights_[i - 1] + kRounding &&
        height >= log_heights_[i + 1]) {
      peaks.push_back(i);
    }
  }
  return peaks;
}

// The log density is linear within each cell of the table.
double DensityTable::quantile(double uniform) const {
  const double mass = uniform * cumulative_.back();
  // A search without branches, since a random target defeats their prediction.
  Index cell = 0;
  for (Index left = grid_.size() - 1; left > 1; left -= left / 2)
    cell += cumulative_[cell + left / 2] <= mass ? left / 2 : 0;
  const double share = (mass - cumulative_[cell]) / (cumulative_[cell + 1] - cumulative_[cell]);
  const double rise = log_heights_[cell + 1] - log_heights_[cell];
  const double along =
      std::abs(rise) < kLevelRise ? share : std::log(1 + share * (std::exp(rise) - 1)) / rise;
  return grid_[cell] + along * (grid_[cell + 1] - grid_[cell]);
}

double DensityTable::peak_share(Index peak) const {
  Index first = peak;
  Index last = peak;
  while (first > 0 && log_heights_[first - 1] <= log_heights_[first]) --first;
  while (last + 1 < grid_.size() && log_heights_[last + 1] <= log_heights_[last]) ++last;
  return (cumulative_[last] - cumulative_[first]) / cumulative_.back();
}

bool DensityTable::underflows(Index point) const { return log_heights_[point] <= kLowestHeight; }

}  // namespace occam
