// A fitted linear model, and what it says of any rows.
#pragma once

#include "base/executor.h"
#include "base/types.h"
#include "linalg/least_squares.h"
#include "model/linear_model.h"

namespace occam {

enum class FitStatus {
  converged,
  exact,      // no residual variation is left, so the likelihood is unbounded
  separated,  // the likelihood approaches its supremum as coefficients grow without limit
  boundary,   // the maximum has a mean at the end of its range
  failed,
};

struct Fit {
  Centre centre;
  Solution solution;  // for the centred model, with the expected information's triangle
  double loss = 0;
  double copies = 0;  // how many observations the rows stand for
  FitStatus status = FitStatus::converged;
  int iterations = 0;
  Vector escape;  // under separation, the direction in which the coefficients grow

  // The view of a model to which the solution's coefficients apply.
  LinearModel view(const LinearModel& model) const {
    return model.centred(centre).select(solution.kept);
  }

  // For the kept columns as the user gave them. The covariance is at a dispersion of 1.
  Vector coefficients() const;
  Matrix covariance(const Executor& executor) const;
};

// The rows whose predictions the fit does not determine. `model` has all the fitted columns.
Indices inestimable_rows(const LinearModel& model, const Fit& fit, const Executor& executor);

// The predictor of held-out rows, which is infinite for those that separation carries off.
Block limiting_predictor(const Fit& fit, const Rows& rows);

// What can be asked of a fit for each row. A row that the fit cannot predict gives NaN.
enum class RowValue {
  predictor,
  mean,
  variance,  // the predictor's, at a dispersion of 1
  leverage,
  response_residual,
  working_residual,
  pearson_residual,
  deviance_residual,
  deviance,  // -2 log density, at the given dispersion
};

inline bool needs_triangle(RowValue value) {
  return value == RowValue::variance || value == RowValue::leverage;
}

// `model` has the columns of the model that was fitted, and any rows.
void evaluate_rows(const LinearModel& model, const Fit& fit, RowValue value, double dispersion,
                   const Executor& executor, VectorRef out);

}  // namespace occam
