// Penalties of the information criteria.
#pragma once

#include <cmath>
#include <stdexcept>
#include <string>

#include "base/types.h"

namespace occam {

// `k` counts every estimated parameter.
inline double aic_penalty(double k) { return 2 * k; }
inline double bic_penalty(double k, double n) { return k * std::log(n); }
inline double aicc_penalty(double k, double n) {
  return n > k + 1 ? aic_penalty(k) + 2 * k * (k + 1) / (n - k - 1) : kInfinity;
}

inline double criterion_penalty(const std::string& criterion, double k, double n) {
  if (criterion == "aic") return aic_penalty(k);
  if (criterion == "aicc") return aicc_penalty(k, n);
  if (criterion == "bic") return bic_penalty(k, n);
  throw std::invalid_argument("There is no criterion called " + criterion + ".");
}

}  // namespace occam
