#include "distributions/special.h"

#include <algorithm>
#include <array>
#include <boost/math/special_functions/digamma.hpp>
#include <boost/math/special_functions/erf.hpp>
#include <boost/math/special_functions/gamma.hpp>
#include <cmath>
#include <limits>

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

// `f` of small whole numbers is looked up.
template <double (*f)(double)>
double tabulated(double x) {
  constexpr int kTabulated = 256;
  static const auto table = [] {
    std::array<double, kTabulated> values{};
    for (int i = 0; i < kTabulated; ++i) values[i] = f(i);
    return values;
  }();
  return x >= 0 && x < kTabulated && x == static_cast<int>(x) ? table[static_cast<int>(x)] : f(x);
}

double compute_log_factorial(double x) { return log_gamma(x + 1); }
double compute_poisson_peak(double x) { return x == 0 ? 0 : stirling_gap(x) - std::log(x); }

}  // namespace

double log1p_excess(double x) {
  if (std::abs(x) > 1e-3) return std::log1p(x) - x;
  return -x * x * (1.0 / 2 - x * (1.0 / 3 - x * (1.0 / 4 - x * (1.0 / 5 - x / 6))));
}

double log1m_exp(double x) {
  return x > -std::log(2.0) ? std::log(-std::expm1(x)) : std::log1p(-std::exp(x));
}

// The terms are log-concave in j, so they are summed outwards from the largest. Where very many
// matter, every few stand for the rest.
double log_wright(double log_z, double shape) {
  const auto term = [&](double j) { return j * log_z - log_factorial(j) - log_gamma(j * shape); };
  const double peak = std::ceil(std::exp((log_z - shape * std::log(shape)) / (1 + shape)) + 1e-9);
  if (!(peak < 1e15)) return std::numeric_limits<double>::quiet_NaN();
  const double stride = std::ceil(std::sqrt(peak / (1 + shape)) / 8);
  const double largest = std::max(term(peak), term(std::max(peak - 1, 1.0)));
  double sum = std::exp(term(peak) - largest);
  for (const double step : {stride, -stride}) {
    double share = 1;
    for (int k = 1; peak + k * step >= 1 && share > 1e-18; ++k) {
      share = std::exp(term(peak + k * step) - largest);
      sum += share;
    }
  }
  return largest + std::log(sum * stride);
}

double log_gamma(double x) { return boost::math::lgamma(x, QuietPolicy()); }

double normal_quantile(double p) {
  return -std::sqrt(2.0) * boost::math::erfc_inv(2 * p, QuietPolicy());
}

double digamma(double x) { return boost::math::digamma(x, QuietPolicy()); }

double log_factorial(double x) { return tabulated<compute_log_factorial>(x); }

double log_poisson_peak(double count) { return tabulated<compute_poisson_peak>(count); }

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

// It solves 2 (log(shape) - digamma(shape)) = mean deviance. The left side over the dispersion lies
// between 1 and 2, and changes slowly, so iteration on that ratio converges.
double gamma_dispersion(double mean_deviance) {
  double dispersion = mean_deviance;
  for (int step = 0; step < 60 && dispersion > 0; ++step) {
    const double shape = 1 / dispersion;
    const double gap = shape < kLarge ? std::log(shape) - digamma(shape)
                                      : dispersion / 2 - stirling_series_slope(shape);
    const double ratio = mean_deviance / (2 * gap);
    dispersion *= ratio;
    if (std::abs(ratio - 1) < 1e-14) break;
  }
  return dispersion;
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
