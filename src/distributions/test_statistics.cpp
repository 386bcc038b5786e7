#include "distributions/test_statistics.h"

#include <algorithm>
#include <boost/math/special_functions/beta.hpp>
#include <boost/math/special_functions/gamma.hpp>
#include <cmath>
#include <cstdint>
#include <unordered_map>
#include <vector>

#include "distributions/special.h"

namespace occam {
namespace {

using TailPolicy = boost::math::policies::policy<
    boost::math::policies::promote_double<false>,
    boost::math::policies::domain_error<boost::math::policies::ignore_error>,
    boost::math::policies::overflow_error<boost::math::policies::ignore_error>,
    boost::math::policies::evaluation_error<boost::math::policies::ignore_error>>;

// The normal deviate of Peizer and Pratt (1968) for a Beta(a, b) variable at x = 1 - y.
double beta_deviate(double a, double b, double x, double y) {
  const double s = b - 0.5;
  const double t = a - 0.5;
  const double gap = s * x - t * y;
  const double curvature =
      gap == 0 ? 1 / s + 1 / t
               : -2 * (s * log1p_excess(-gap / s) + t * log1p_excess(gap / t)) / (gap * gap);
  const double corrected = gap + 1.0 / 6 - y / 3 + 0.02 * (x / b - y / a + (x - 0.5) / (a + b));
  return corrected * std::sqrt(curvature / (1 + 1 / (6 * (s + t))));
}

// P(A / B < ratio) for standard Gamma variables of shapes a and b. The continued fraction is slow
// when both are large, and there the normal deviate is right to eight places.
double gamma_ratio_cdf(double ratio, double a, double b) {
  constexpr double kLargeShape = 1000;
  const double y = 1 / (1 + ratio);
  const double x = ratio * y;
  if (std::min(a, b) > kLargeShape) return normal_cdf(beta_deviate(a, b, x, y));
  return x < y ? boost::math::ibeta(a, b, x, TailPolicy())
               : boost::math::ibetac(b, a, y, TailPolicy());
}

// The sum, over j = first, first + 1, ..., of the Poisson probability of j times the probability
// that a chi-square on df + 2 j degrees of freedom, over the error's mean square, is below
// `statistic`. The latter do not depend on the Poisson mean, so they are kept.
class PoissonMixture {
 public:
  PoissonMixture(double statistic, double df, double error_df, double first)
      : half_(statistic / 2), a_(df / 2), b_(error_df / 2), first_(first) {}

  double operator()(double mean) {
    constexpr double kManyTerms = 100;
    constexpr double kNoSpread = 1e16;
    if (mean < kManyTerms) return sum(mean);
    return mean < kNoSpread ? integral(mean) : central(mean);
  }

 private:
  double central(double j) const {
    return std::isinf(b_) ? boost::math::gamma_p(a_ + j, half_, TailPolicy())
                          : gamma_ratio_cdf(half_ / b_, a_ + j, b_);
  }

  // Each probability is the last one less a negative binomial (or Poisson) term.
  void add_term() {
    const double a = a_ + first_;
    if (terms_.empty()) {
      const double beyond_poisson =
          std::isinf(b_) ? -half_ : log_rising_excess(b_, a) - (a + b_) * std::log1p(half_ / b_);
      fall_ = std::exp(a * std::log(half_) - log_gamma(a + 1) + beyond_poisson);
      terms_.reserve(64);
      terms_.push_back(central(first_));
      return;
    }
    const double shape = a + static_cast<double>(terms_.size());
    terms_.push_back(terms_.back() - fall_);
    fall_ *= half_ * (1 + (shape - 1) / b_) / ((1 + half_ / b_) * shape);
  }

  double sum(double mean) {
    constexpr double kNegligible = 1e-12;
    double weight = std::exp(-mean) * std::pow(mean, first_) * first_weight_;
    double total = 0;
    for (Index k = 0; weight > kNegligible || static_cast<double>(k) < mean; ++k) {
      if (k == length(terms_)) add_term();
      total += weight * terms_[k];
      weight *= mean / (first_ + static_cast<double>(k + 1));
    }
    return total;
  }

  // On the scale of sqrt(j) both factors are smooth, and vary over a distance of at least 1/2. So a
  // trapezoid rule of 21 nodes stands for any number of terms.
  double integral(double mean) {
    constexpr double kStep = 1.0 / 3;
    constexpr int kEachSide = 10;
    const auto centre = static_cast<std::int64_t>(std::round(std::sqrt(mean) / kStep));
    double total = 0;
    double weights = 0;
    for (std::int64_t k = centre - kEachSide; k <= centre + kEachSide; ++k) {
      const double j = std::pow(kStep * static_cast<double>(k), 2);
      const auto [node, added] = nodes_.try_emplace(k);
      if (added) node->second = {central(j), stirling_gap(j) - std::log(j) / 2};
      const double weight = std::exp(node->second.log_peak + j * log1p_excess((mean - j) / j));
      total += weight * node->second.probability;
      weights += weight;
    }
    return total / weights;
  }

  struct Node {
    double probability;
    double log_peak;  // of its weight, which is greatest when the mean is j
  };

  double half_;
  double a_;
  double b_;
  double first_;
  double first_weight_ = 1 / std::tgamma(first_ + 1);
  double fall_ = 0;
  std::vector<double> terms_;
  std::unordered_map<std::int64_t, Node> nodes_;
};

// The normal deviate of `cdf` falls almost in a line, by 1 for each `spread` beyond `centre`.
Interval invert_cdf(const std::function<double(double)>& cdf, double centre, double spread,
                    double least, double level) {
  constexpr double kLeastTail = 1e-14;
  const auto limit = [&](double deviate) {
    const auto excess = [&](double x) {
      return -normal_quantile(std::clamp(cdf(x), kLeastTail, 1 - kLeastTail)) - deviate;
    };
    return find_root(excess, centre + deviate * spread, spread / 16, {least, kInfinity});
  };
  const double deviate = normal_quantile((1 + level) / 2);
  return {limit(-deviate), limit(deviate)};
}

}  // namespace

double log_student_cdf(double t, double df) {
  constexpr double kFarTail = -20;
  const double a = df / 2;
  const double ratio = t * t / df;
  if (t > kFarTail) {
    const double beyond =
        (ratio < 1 ? boost::math::ibetac(0.5, a, ratio / (1 + ratio), TailPolicy())
                   : gamma_ratio_cdf(1 / ratio, a, 0.5)) /
        2;
    return t < 0 ? std::log(beyond) : std::log1p(-beyond);
  }
  // The series of 2F1(1/2, 1; a + 1; -1 / ratio), whose k-th term shrinks by (2 k + 1) / t^2.
  double series = 0;
  double term = 1;
  for (int k = 0; std::abs(term) > kEpsilon; ++k) {
    series += term;
    term *= -(k + 0.5) / ((a + 1 + k) * ratio);
  }
  return log_rising_excess(a, 0.5) - a * std::log1p(ratio) + std::log1p(1 / ratio) / 2 +
         std::log(series / std::sqrt(4 * kPi * a));
}

// The distribution function is that of Lenth (1989).
Interval t_noncentrality(double t, double df, double level) {
  if (!std::isfinite(t * t + df)) return {kNaN, kNaN};
  PoissonMixture even(t * t, 1, df, 0);
  PoissonMixture odd(t * t, 1, df, 0.5);
  const auto cdf = [&](double shift) {
    const double mean = shift * shift / 2;
    return normal_cdf(-shift) + (even(mean) + std::copysign(odd(mean), shift)) / 2;
  };
  const Interval limits = invert_cdf(cdf, std::abs(t) * (1 - 1 / (4 * df)),
                                     std::sqrt(1 + t * t / (2 * df)), -kInfinity, level);
  return t < 0 ? Interval{-limits.upper, -limits.lower} : limits;
}

Interval f_noncentrality(double f, double df1, double df2, double level) {
  const double statistic = f * df1;
  if (!std::isfinite(statistic) || std::isnan(df2)) return {kNaN, kNaN};
  PoissonMixture mixture(statistic, df1, df2, 0);
  const Interval roots = invert_cdf([&](double root) { return mixture(root * root / 2); },
                                    std::sqrt(std::max(statistic - df1 + 1, 0.0)),
                                    std::sqrt(1 + statistic / (2 * df2)), 0, level);
  return {roots.lower * roots.lower, roots.upper * roots.upper};
}

}  // namespace occam
