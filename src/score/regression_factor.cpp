#include "score/regression_factor.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "score/g_prior.h"

namespace occam {
namespace {

// The rule's own error must be well within the interpolation's, or it would pass for roughness.
constexpr double kNodeAccuracy = 24;
constexpr double kPanelTolerance = 1e-8;
constexpr double kPanelRounding = 1e-14;  // as a share of the log factor
constexpr double kLeastPanelRadius = 1e-4;

RegressionFactor integrate_regression(double squares_ratio, double slopes, double rows,
                                      GRule& rule) {
  const double log_factor = log_jzs_factor({squares_ratio, slopes, rows - 1 - slopes, rows}, rule);
  return {log_factor, 1 - (rule.probabilities().array() / (1 + rows * rule.g().array())).sum()};
}

}  // namespace

RegressionFactor regression_factor(double squares_ratio, Index slopes, double rows, double scale) {
  if (slopes == 0) return {0, 1};
  GRule rule(scale, static_cast<double>(slopes), kNodeAccuracy);
  return integrate_regression(squares_ratio, static_cast<double>(slopes), rows, rule);
}

RegressionFactorTable::RegressionFactorTable(double largest_ratio, Index most_slopes, double rows,
                                             double scale, const Executor& executor)
    : largest_ratio_(largest_ratio), rows_(rows), scale_(scale), panels_(most_slopes) {
  executor.run(most_slopes, 1e5 * static_cast<double>(most_slopes),
               [&](Index k) { panels_[k] = interpolate(k + 1); });
}

// Halves each interval until the last terms of its series are negligible.
std::vector<RegressionFactorTable::Panel> RegressionFactorTable::interpolate(Index slopes) const {
  GRule rule(scale_, static_cast<double>(slopes), kNodeAccuracy);
  std::vector<Panel> panels;
  std::vector<std::pair<double, double>> intervals{
      {std::log(1 / rows_), std::log(largest_ratio_ + 1 / rows_) + kLeastPanelRadius}};
  while (!intervals.empty()) {
    const auto [begin, end] = intervals.back();
    intervals.pop_back();
    Panel panel{(begin + end) / 2, (end - begin) / 2, {}};
    auto& series = panel.coefficients;
    series.fill(Eigen::Array2d::Zero());
    for (int node = 0; node < kNodes; ++node) {
      const double x = std::cos(kPi * (node + 0.5) / kNodes);
      const RegressionFactor factor =
          integrate_regression(std::exp(panel.middle + panel.radius * x) - 1 / rows_,
                               static_cast<double>(slopes), rows_, rule);
      const Eigen::Array2d value(factor.log_factor, factor.shrinkage);
      double before = x;
      double polynomial = 1;
      for (int j = 0; j < kNodes; ++j) {
        series[j] += (j == 0 ? 1.0 : 2.0) / kNodes * polynomial * value;
        before = std::exchange(polynomial, 2 * x * polynomial - before);
      }
    }
    const double error = (series[kNodes - 1].abs() + series[kNodes - 2].abs()).maxCoeff();
    if (error > kPanelTolerance + kPanelRounding * std::abs(series[0][0]) &&
        panel.radius > kLeastPanelRadius) {
      intervals.emplace_back(panel.middle, end);
      intervals.emplace_back(begin, panel.middle);
    } else {
      panels.push_back(panel);
    }
  }
  return panels;
}

RegressionFactor RegressionFactorTable::operator()(double squares_ratio, Index slopes) const {
  if (slopes == 0 || slopes > length(panels_) || squares_ratio > largest_ratio_) {
    return regression_factor(squares_ratio, slopes, rows_, scale_);
  }
  const double place = std::log(squares_ratio + 1 / rows_);
  const std::vector<Panel>& panels = panels_[slopes - 1];
  const Panel& panel = *std::partition_point(panels.begin(), panels.end() - 1, [&](const Panel& p) {
    return p.middle + p.radius < place;
  });
  // Clenshaw's recurrence.
  const double x = (place - panel.middle) / panel.radius;
  Eigen::Array2d last = Eigen::Array2d::Zero();
  Eigen::Array2d before = last;
  for (int j = kNodes - 1; j > 0; --j) {
    const Eigen::Array2d next = (panel.coefficients[j] - before) + 2 * x * last;
    before = std::exchange(last, next);
  }
  const Eigen::Array2d value = panel.coefficients[0] - before + x * last;
  return {value[0], value[1]};
}

}  // namespace occam
