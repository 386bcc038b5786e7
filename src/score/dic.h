// Deviance information criterion of Spiegelhalter et al. (2002).
#pragma once

#include "base/executor.h"
#include "base/types.h"
#include "model/deviance_source.h"
#include "score/monte_carlo.h"

namespace occam {

struct Dic {
  MonteCarloMean mean_deviance;  // averaged over the draws
  double deviance_at_mean;       // at the posterior mean of the parameters
  Vector pointwise;

  double penalty() const { return mean_deviance.mean - deviance_at_mean; }
  double estimate() const { return mean_deviance.mean + penalty(); }
  double monte_carlo_error() const { return 2 * mean_deviance.error; }
};

// The margins of the matrix of deviances.
struct DevianceMargins {
  Vector by_draw;  // summed over the rows
  Vector by_row;   // averaged over the draws
};

DevianceMargins deviance_margins(const DevianceSource& source, const Executor& executor);

// `at_mean` is each row's deviance at the posterior mean of the parameters.
Dic dic(const DevianceMargins& margins, ConstVectorRef at_mean, const Indices& chain_lengths);

}  // namespace occam
