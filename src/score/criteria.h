// Penalties of the information criteria, and the weights that their differences give.
#pragma once

#include <cmath>

#include "base/types.h"

namespace occam {

// `k` counts every estimated parameter.
inline double aic_penalty(double k) { return 2 * k; }
inline double bic_penalty(double k, double n) { return k * std::log(n); }
inline double aicc_penalty(double k, double n) {
  return n > k + 1 ? aic_penalty(k) + 2 * k * (k + 1) / (n - k - 1) : kInfinity;
}

// Probabilities in proportion to exp(log_weights). NaN gets none, and nothing overflows.
inline Vector normalise_log_weights(ConstVectorRef log_weights) {
  double largest = -kInfinity;
  for (Index i = 0; i < log_weights.size(); ++i) largest = std::fmax(largest, log_weights[i]);
  const Vector weights = log_weights.unaryExpr([largest](double value) {
    if (std::isnan(value) || value == -kInfinity) return 0.0;
    return value == largest ? 1.0 : std::exp(value - largest);
  });
  return weights / weights.sum();
}

}  // namespace occam
