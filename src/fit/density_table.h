// A density of one variable, up to a constant, on a grid that is fine wherever it has mass.
#pragma once

#include <functional>
#include <vector>

#include "base/types.h"

namespace occam {

class DensityTable {
 public:
  using LogDensity = std::function<Vector(const Vector& points)>;

  // Refines a coarse `grid`, and keeps its ends.
  DensityTable(Vector grid, const LogDensity& log_density);

  const Vector& grid() const { return grid_; }
  // The log density at the highest point, and at each point less that.
  double log_top() const { return log_top_; }
  const Vector& log_heights() const { return log_heights_; }
  bool underflows(Index point) const;

  Indices peaks() const;
  // The share of the mass between the valleys on either side.
  double peak_share(Index peak) const;
  double log_mass() const;
  double quantile(double uniform) const;

 private:
  Eigen::ArrayXd point_curvatures() const;
  bool refine();

  Vector grid_;
  Vector log_heights_;
  double log_top_ = 0;
  std::vector<double> cumulative_;
};

}  // namespace occam
