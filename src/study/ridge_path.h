// Ridge fits and their leave-one-out deviances over a grid of penalties.
#pragma once

#include "base/executor.h"
#include "fit/ridge.h"
#include "model/fit.h"
#include "study/leave_one_out.h"

namespace occam {

// Ascending penalties. With none, they run from next to no shrinkage to next to no model. An open
// grid has equal ratios, and grows for as long as one of its ends is best.
struct RidgeGrid {
  Vector lambdas;
  bool open = false;
};

// A value, or a column of coefficients, for each lambda.
struct RidgePath {
  Vector lambdas;
  Matrix coefficients;
  Vector effective_df;
  Vector loss;
  Vector loo;
  Vector squared_error;

  // The lambda of least LOO deviance, the largest on a tie. NaN counts as infinite.
  Index best() const;
};

// `model` is a RidgeModel's, or some of its rows. `pointwise` receives the rows' scores at the
// first lambda.
RidgePath ridge_path(const LinearModel& model, const Vector& scales, RidgeGrid grid, bool refit_all,
                     const Executor& executor, LooRows pointwise = {});

double best_lambda(const LinearModel& model, const Vector& scales, const RidgeGrid& grid,
                   bool refit_all, const Executor& executor);

Fit fit_ridge(const LinearModel& model, const Vector& scales, double lambda,
              const Executor& executor);

struct TunedRidge {
  RidgePath path;  // its coefficients are of the original columns
  Fit fit;         // at the best lambda
};

TunedRidge tune_ridge(const RidgeModel& ridge, const RidgeGrid& grid, bool refit_all,
                      const Executor& executor);

}  // namespace occam
