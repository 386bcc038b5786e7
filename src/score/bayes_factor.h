// Bayes factors for model 1 against model 0, as logarithms.
#pragma once

#include <cmath>

#include "distributions/special.h"
#include "score/criteria.h"

namespace occam {

inline double log_bayes_factor(double bic0, double bic1) { return (bic0 - bic1) / 2; }

// A linear model's BIC, less a constant that depends only on n.
inline double bic_from_squares(double residual_squares, double k, double n) {
  return n * std::log(residual_squares) + bic_penalty(k, n);
}

// Exact under a Pearson type VI prior, of shape -1/2, on the ratio of effect to error variance.
inline double log_pearson_factor(double f, double df1, double df2) {
  constexpr double kShape = -0.5;
  return log_gamma(df1 / 2 + kShape + 1) + log_gamma(df2 / 2) - log_gamma((df1 + df2) / 2) -
         log_gamma(kShape + 1) + (df2 / 2 - kShape - 1) * std::log1p(f * df1 / df2);
}

// The bound 1 / (-e p log(p)) of Sellke, Bayarri and Berger (2001).
inline double log_sellke_bound(double log_p) {
  return log_p > -1 ? 0 : -1 - log_p - std::log(-log_p);
}

}  // namespace occam
