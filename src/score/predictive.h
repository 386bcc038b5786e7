// Estimates of out-of-sample deviance from draws, after Vehtari, Gelman and Gabry (2017).
#pragma once

#include "base/executor.h"
#include "base/types.h"
#include "model/log_lik_source.h"

namespace occam {

enum class Correction { none, waic, psis };

struct PredictiveScores {
  Vector fitted;     // -2 log of each row's likelihood averaged over the draws
  Vector pointwise;  // the same, corrected for having seen the row
  Vector pareto_k;   // for PSIS
  // The rows whose estimates are not to be trusted, and which the Monte Carlo error leaves out.
  Indices doubtful;
  double monte_carlo_error;
};

// `efficiencies` is each row's effective share of the draws, which sets the length of its Pareto
// tail. A row is doubtful if it is in `set_aside`; under PSIS, if its k is above `limit`; and with
// no correction, if less than that share of the draws is effective once weighted by its likelihood.
PredictiveScores predictive_scores(const LogLikSource& source, Correction correction,
                                   ConstVectorRef efficiencies, double limit,
                                   const Indices& set_aside, const Indices& chain_lengths,
                                   const Executor& executor);

}  // namespace occam
