// The terms that entropy, cross entropy and divergence add up, in nats.
#pragma once

#include <cmath>

namespace occam {

// p (log_a - log_b). An impossible event adds nothing, whatever the logarithms hold.
inline double expected_log_ratio(double p, double log_a, double log_b) {
  return p == 0 ? 0 : p * (log_a - log_b);
}

}  // namespace occam
