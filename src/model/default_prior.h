// The default prior of a linear model's coefficients: a form of Zellner's (1986) g-prior. It is
// stated for the linear predictor eta, so it does not depend on how the columns are coded. Minus
// twice its log density is (mean(eta) - 1)^2 + var(eta), over the rows; the caller sets the units.
#pragma once

#include "base/executor.h"
#include "model/linear_model.h"

namespace occam {

struct DefaultPrior {
  // Independent normal priors, each for a combination of all the coefficients. There is one for
  // each of `defaults`, in which that coefficient has weight 1 and the earlier ones have none.
  Matrix combinations;
  Vector means;
  Vector sds;

  // Of the coefficients themselves, where those with priors of their own are 0.
  Vector marginal_means;
  Vector marginal_sds;

  Matrix deviations;       // var(eta) is the squared length of this times the coefficients
  Indices aliased;         // the columns that earlier ones explain
  double unexplained = 0;  // the mean square of what the columns leave of a constant 1
};

// The prior of the coefficients in `defaults`, given the others. Rows count by the model's weights.
// If the intercept is not among them, nothing is said of mean(eta).
DefaultPrior default_prior(const LinearModel& model, const Indices& defaults,
                           const Executor& executor);

}  // namespace occam
