#include "base/root.h"

#include <algorithm>
#include <boost/math/tools/toms748_solve.hpp>
#include <cmath>
#include <cstdint>

namespace occam {

double find_root(const std::function<double(double)>& f, double guess, double step,
                 Interval bounds) {
  const double tolerance = 1e-8 * step;
  double near = std::clamp(guess, bounds.lower, bounds.upper);
  double at_near = f(near);
  if (at_near > 0) step = -step;
  double far = near;
  double at_far = at_near;
  while (at_far * step < 0) {
    near = far;
    at_near = at_far;
    far = std::clamp(near + step, bounds.lower, bounds.upper);
    if (far == (step < 0 ? bounds.lower : bounds.upper) && (far == near || std::isinf(far)))
      return far;
    at_far = f(far);
    step *= 2;
  }
  if (std::isnan(at_far)) return kNaN;
  if (at_far == 0) return far;
  if (far < near) {
    std::swap(near, far);
    std::swap(at_near, at_far);
  }
  const auto close = [&](double a, double b) {
    return b - a <= tolerance + 8 * kEpsilon * std::abs(a);
  };
  std::uintmax_t evaluations = 100;
  const auto bracket =
      boost::math::tools::toms748_solve(f, near, far, at_near, at_far, close, evaluations);
  return (bracket.first + bracket.second) / 2;
}

}  // namespace occam
