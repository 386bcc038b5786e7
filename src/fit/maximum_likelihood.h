// Fits a linear model from nothing, and finds its rank.
#pragma once

#include "base/executor.h"
#include "base/types.h"
#include "model/curvature.h"
#include "model/fit.h"
#include "model/linear_model.h"

namespace occam {

// The decomposition of a weighted regression of the starting predictor on the columns. For least
// squares that is the whole problem.
struct FirstRegression {
  WeightedQr qr;
  double copies = 0;

  FirstRegression(const LinearModel& model, const Executor& executor) : qr(model, true, executor) {}
  void absorb(const Family& family, const Rows& rows, double fallback_mean);
  void merge(const FirstRegression& other);
};

FirstRegression first_regression(const LinearModel& model, const Executor& executor);
Fit least_squares_fit(const LinearModel& model, const FirstRegression& regression,
                      const Executor& executor);

// The model is used as it is centred and penalised.
Fit fit_maximum_likelihood(const LinearModel& model, const Executor& executor);

}  // namespace occam
