#include "score/t_test.h"

#include <cmath>

#include "base/root.h"
#include "distributions/test_statistics.h"

namespace occam {

// Given g, the effect has a posterior t distribution, and keeping one side multiplies the
// likelihood by twice that side's probability. This is done inside the integral, since on the wrong
// side it is other values of g that matter.
double log_t_factor(double t, double df, double information, int side, GRule& rule) {
  if (!std::isfinite(t * t + df + information)) return kNaN;
  const double ratio = t * t / df;
  if (side == 0) return log_jzs_factor({ratio, 1, df, information}, rule);
  const auto add_log_likelihood = [&](ConstVectorRef g, VectorRef sums) {
    for (Index k = 0; k < g.size(); ++k) {
      const double signal = information * g[k];
      const double explained = ratio / (1 + (1 + ratio) / signal);
      sums[k] += ((df + 1) * std::log1p(explained) - std::log1p(signal)) / 2 +
                 log_student_cdf(std::copysign(std::sqrt((df + 1) * explained), side * t), df + 1);
    }
  };
  return std::log(2.0) + rule.integrate(side * t > 0 ? t * t / information : 0, add_log_likelihood);
}

double critical_t_squared(double log_factor, double df, double information, GRule& rule) {
  // The log of the factor is almost a line in log(1 + t^2 / df).
  constexpr double kLargest = 100;
  const auto excess = [&](double x) {
    return log_jzs_factor({std::expm1(x), 1, df, information}, rule) - log_factor;
  };
  const double guess = (2 * log_factor + std::log1p(information)) / df;
  return df * std::expm1(find_root(excess, guess, 1 / df, {0, kLargest}));
}

}  // namespace occam
