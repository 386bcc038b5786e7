// Leave-one-out cross-validation of a maximum-likelihood fit.
#pragma once

#include "base/executor.h"
#include "base/types.h"
#include "model/fit.h"
#include "model/linear_model.h"
#include "score/held_out.h"

namespace occam {

struct LooSettings {
  Predictive predictive;
  bool refit_all;  // otherwise only the rows where a Newton step is doubtful
};

// The rows that were refitted, and among them the ones whose refit went wrong, by cause.
struct LooReport {
  double squared_error = 0;
  Indices refitted;
  Indices inestimable;  // NaN
  Indices failed;       // NaN
  Indices exact;        // the other rows leave no residual variation
  Indices separated;
};

// Where to write a value for each row. Null for those that are not wanted.
struct LooRows {
  double* deviance = nullptr;
  double* squared_error = nullptr;
  double* in_sample = nullptr;  // deviance, which then needs no pass over the data of its own

  void set(Index row, double row_deviance, double row_squared_error) const {
    if (deviance != nullptr) deviance[row] = row_deviance;
    if (squared_error != nullptr) squared_error[row] = row_squared_error;
  }
};

// `fit` is of `model` and is not exact.
LooReport leave_one_out(const LinearModel& model, const Fit& fit, LooSettings settings,
                        const Executor& executor, LooRows out);

}  // namespace occam
