#pragma once

#include <cmath>

#include "distributions/special.h"
#include "simd/blocks.h"

namespace occam {

// -2 log density of errors that follow Student's t, given the square of its scale.
inline Block student_t_deviance(const Block& error, const Block& scale_squared, double df) {
  const double constant = std::log(df * kPi) + 2 * (log_gamma(df / 2) - log_gamma((df + 1) / 2));
  return constant + simd::log(scale_squared) +
         (df + 1) * simd::log1p(error.square() / (df * scale_squared));
}

}  // namespace occam
