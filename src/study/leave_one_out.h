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

// Writes each row's held-out deviance. `fit` is of `model` and is not exact.
LooReport leave_one_out(const LinearModel& model, const Fit& fit, LooSettings settings,
                        const Executor& executor, VectorRef deviance);

}  // namespace occam
