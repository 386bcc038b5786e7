#include "distributions/special.h"

#include <array>
#include <boost/math/special_functions/digamma.hpp>
#include <boost/math/special_functions/gamma.hpp>
#include <cmath>

namespace occam {
namespace {

namespace policies = boost::math::policies;
using QuietPolicy = policies::policy<
    policies::promote_double<false>, policies::domain_error<policies::ignore_error>,
    policies::pole_error<policies::ignore_error>, policies::overflow_error<policies::ignore_error>>;

constexpr double kLogRootTwoPi = 0.91893853320467274178;
constexpr double kRootHalf = 0.70710678118654752440;

// log_gamma(x) less Stirling's formula, and its derivative, for large x.
constexpr double kLarge = 50;

double stirling_series(double x) {
  const double step = 1 / (x * x);
  return (1.0 / 12 - step * (1.0 / 360 - step * (1.0 / 1260 - step / 1680))) / x;
}

double stirling_series_slope(double x) {
  const double step = 1 / (x * x);
  return -step * (1.0 / 12 - step * (1.0 / 120 - step * (1.0 / 252 - step / 240)));
}

// log(1 + x) - x
double log1p_excess(double x) {
  if (x > 1e-3) return std::log1p(x) - x;
  return -x * x * (1.0 / 2 - x * (1.0 / 3 - x * (1.0 / 4 - x * (1.0 / 5 - x / 6))));
}

}  // namespace

double log_gamma(double x) { return boost::math::lgamma(x, QuietPolicy()); }

double digamma(double x) { return boost::math::digamma(x, QuietPolicy()); }

double log_factorial(double x) {
  constexpr int kTabulated = 256;
  static const auto table = [] {
    std::array<double, kTabulated> values{};
    for (int i = 2; i < kTabulated; ++i) values[i] = log_gamma(i + 1.0);
    return values;
  }();
  const bool tabulated = x >= 0 && x < kTabulated && x == static_cast<int>(x);
  return tabulated ? table[static_cast<int>(x)] : log_gamma(x + 1);
}

double stirling_gap(double x) {
  if (x < kLarge) return (x + 1) * std::log(x) - x - log_factorial(x);
  return 0.5 * std::log(x) - kLogRootTwoPi - stirling_series(x);
}

double log_rising_excess(double a, double n) {
  if (!(a >= kLarge)) return log_gamma(a + n) - log_gamma(a) - n * std::log(a);
  return a * log1p_excess(n / a) + (n - 0.5) * std::log1p(n / a) +
         (stirling_series(a + n) - stirling_series(a));
}

double log_rising_excess_slope(double a, double n) {
  if (!(a >= kLarge)) return digamma(a + n) - digamma(a) - n / a;
  return log1p_excess(n / a) + 0.5 * n / (a * (a + n)) +
         (stirling_series_slope(a + n) - stirling_series_slope(a));
}

double normal_cdf(double x) { return 0.5 * std::erfc(-x * kRootHalf); }

double log_normal_cdf(double x) {
  if (x > 0) return std::log1p(-normal_cdf(-x));
  if (x > -37) return std::log(normal_cdf(x));
  // erfc underflows here, and the asymptotic series of Mills' ratio has converged.
  const double step = 1 / (x * x);
  const double series = step * (1 - 3 * step * (1 - 5 * step * (1 - 7 * step * (1 - 9 * step))));
  return -0.5 * x * x - kLogRootTwoPi - std::log(-x) + std::log1p(-series);
}

}  // namespace occam
