// Measures of discrete distributions, one in each row of a matrix. A row is divided by its sum, and
// a matrix of one row stands for as many as are needed.
#pragma once

#include <optional>

#include "base/executor.h"
#include "base/types.h"

namespace occam {

// p (log_a - log_b). An impossible event adds nothing, whatever the logarithms hold.
inline double expected_log_ratio(double p, double log_a, double log_b) {
  return p == 0 ? 0 : p * (log_a - log_b);
}

// The first row that has a negative or missing value, or whose sum is not within 1e-6 of 1.
std::optional<Index> first_improper_row(ConstMatrixRef p);

// For each row, the expectation under p of -log(q), or if `relative` of log(p / q), in nats.
Vector expected_surprise(ConstMatrixRef p, ConstMatrixRef q, bool relative,
                         const Executor& executor);

// Sums over the forecasts.
struct ForecastSums {
  double hits = 0;  // of the probabilities given to the outcomes
  double log_score = 0;
  double squared_error = 0;  // over all the classes
};

// `outcomes` are columns of `p`.
ForecastSums sum_forecasts(ConstMatrixRef p, const Indices& outcomes);

}  // namespace occam
