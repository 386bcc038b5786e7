// Unequal groups and covariates couple the effects, and the strata share the covariates' g. The
// marginal likelihood is then that of independent effects, times the posterior mean of a ratio. We
// take that mean over Sobol's points, placed on the nodes of the quadrature.
#pragma once

#include <vector>

#include "base/executor.h"
#include "study/jzs_quadrature.h"

namespace occam {

// Enough for a rule whose mean is to be within kCouplingError.
constexpr double kCouplingAccuracy = 10.5;

// For each model, so that a ratio of two is within 0.5%.
constexpr double kCouplingError = 0.0024;

struct Coupling {
  double log_ratio;
  double error;  // a 99% bound on the relative error; over kCouplingError if the points ran out
};

bool are_coupled(const std::vector<StratumModel>& strata);

Coupling mean_coupling(const std::vector<StratumIntegral*>& strata,
                       const VariancePosterior& posterior, JzsScales scales, VarianceGrid grid,
                       const Executor& executor);

}  // namespace occam
