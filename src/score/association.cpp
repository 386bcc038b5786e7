#include "score/association.h"

#include <algorithm>
#include <boost/math/quadrature/gauss_kronrod.hpp>
#include <cmath>
#include <vector>

#include "base/log_sum.h"
#include "base/root.h"
#include "distributions/special.h"
#include "score/g_prior.h"

namespace occam {
namespace {

double log_cosh(double x) { return std::log1p(2 * std::pow(std::sinh(x / 2), 2)); }

// The factor 2F1(1/2, 1/2; n - 1/2; 1 - q) of a correlation's density, up to a constant. Its series
// is slow for small n and q, so this is a trapezoid rule for the integral over v of
// cosh(v)^(3 - 2 n) / sqrt(1 + q sinh(v)^2).
class HotellingFactor {
 public:
  explicit HotellingFactor(double n) {
    constexpr double kAccuracy = 23;
    const double step = trapezoid_step(2 * n - 3, kAccuracy);
    for (int k = 0;; ++k) {
      const double log_weight = (3 - 2 * n) * log_cosh(k * step);
      if (log_weight < -kAccuracy) break;
      nodes_.push_back({std::pow(std::sinh(k * step), 2), k == 0 ? 0.5 : std::exp(log_weight)});
    }
  }

  double operator()(double q) const {
    double sum = 0;
    for (const Node& node : nodes_) sum += node.weight / std::sqrt(1 + q * node.sinh_squared);
    return sum;
  }

 private:
  struct Node {
    double sinh_squared;
    double weight;
  };
  std::vector<Node> nodes_;
};

// The factor for positive correlations tanh(x). But for Hotelling's factor, which hardly varies,
// the posterior of x is log-concave. So it is integrated from its mode to where it is negligible.
double log_positive_factor(double z, double n, double shape, const HotellingFactor& hotelling) {
  constexpr double kNegligible = 30;
  const double prior_power = 2 * shape + 0.5;
  const double data_power = n - 1.5;
  const auto log_kernel = [&](double x) {
    return -prior_power * log_cosh(x) - data_power * log_cosh(x - z);
  };
  const auto fall = [&](double x) {
    return prior_power * std::tanh(x) + data_power * std::tanh(x - z);
  };
  const double width = 1 / std::sqrt(prior_power + data_power);
  const double mode = find_root(fall, z, width, {0, kInfinity});
  const double peak = log_kernel(mode);
  const double r = std::tanh(z);

  double sum = 0;
  for (const double direction : {-1.0, 1.0}) {
    const auto excess = [&](double distance) {
      return peak - log_kernel(mode + direction * distance) - kNegligible;
    };
    const double reach = find_root(excess, width, width, {0, direction < 0 ? mode : kInfinity});
    if (reach == 0) continue;
    const auto density = [&](double u) {
      const double x = mode + direction * reach * (1 + u) / 2;
      return std::exp(log_kernel(x) - peak) * hotelling((1 - r * std::tanh(x)) / 2);
    };
    sum += reach / 2 *
           boost::math::quadrature::gauss_kronrod<double, 31>::integrate(density, -1, 1, 6, 1e-8);
  }
  const double log_half_prior = std::log(kPi / (4 * shape)) / 2 - log_rising_excess(shape, 0.5);
  return peak + data_power * log_cosh(z) + std::log(sum / hotelling(0.5)) - log_half_prior;
}

double log_rising(double a, double n) { return log_gamma(a + n) - log_gamma(a); }

double sum_log_rising(double a, ConstMatrixRef counts) {
  return counts.unaryExpr([a](double n) { return log_rising(a, n); }).sum();
}

// The probability of one sequence with these counts, under a symmetric Dirichlet prior.
double log_sequence(double a, ConstMatrixRef counts) {
  return sum_log_rising(a, counts) -
         log_rising(a * static_cast<double>(counts.size()), counts.sum());
}

// Centred, and of length 1. `noise` is the share of that length which rounding could give.
struct UnitScores {
  explicit UnitScores(ConstVectorRef x) : first(x[0]), mean((x.array() - first).mean()) {
    const double norm = (x.array() - first - mean).matrix().norm();
    factor = 1 / norm;
    noise = 16 * kEpsilon * x.norm() / norm;
  }
  double operator()(double x) const { return (x - first - mean) * factor; }

  double first;
  double mean;
  double factor;
  double noise;
};

}  // namespace

double fisher_z(ConstVectorRef x, ConstVectorRef y) {
  const UnitScores u(x);
  const UnitScores v(y);
  if (!(u.noise < 1 && v.noise < 1)) return kNaN;
  double sums = 0;
  double differences = 0;
  for (Index i = 0; i < x.size(); ++i) {
    sums += std::pow(u(x[i]) + v(y[i]), 2);
    differences += std::pow(u(x[i]) - v(y[i]), 2);
  }
  const double z = std::log(sums / differences) / 2;
  const double noise = u.noise + v.noise + kEpsilon * static_cast<double>(x.size());
  return std::min(sums, differences) > noise * noise ? z : std::copysign(kInfinity, z);
}

double log_correlation_factor(double z, double n, double scale, int side) {
  if (!std::isfinite(z) || n < 3) return kNaN;
  const HotellingFactor hotelling(n);
  if (side != 0) return log_positive_factor(side * z, n, 1 / scale, hotelling);
  LogSum sides;
  for (const double each : {z, -z})
    sides.add({log_positive_factor(each, n, 1 / scale, hotelling), 0.5});
  return sides.log();
}

// H0's priors on the margins are those of H1, given independence.
double log_table_factor(ConstMatrixRef counts, FixedCounts fixed, double concentration) {
  const auto rows = static_cast<double>(counts.rows());
  const auto columns = static_cast<double>(counts.cols());
  const auto margin = [&](ConstMatrixRef totals, double cells, bool is_fixed) {
    return log_sequence(cells * concentration - (is_fixed ? 0 : cells - 1), totals);
  };
  const double margins =
      margin(counts.rowwise().sum(), columns, fixed == FixedCounts::rows) +
      margin(counts.colwise().sum().transpose(), rows, fixed == FixedCounts::columns);
  if (fixed != FixedCounts::none) return log_sequence(concentration, counts) - margins;
  const double df = (rows - 1) * (columns - 1);
  const double prior_count = rows * columns * concentration;
  return sum_log_rising(concentration, counts) - log_rising(prior_count - df, counts.sum()) -
         df * std::log1p(counts.sum() / prior_count) - margins;
}

}  // namespace occam
