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
  double monte_carlo_error;
};

// `efficiencies` is each row's effective share of the draws, which sets the length of its Pareto
// tail. The Monte Carlo error leaves out the rows whose k is above `most_k`.
PredictiveScores predictive_scores(const LogLikSource& source, Correction correction,
                                   ConstVectorRef efficiencies, double most_k,
                                   const Indices& chain_lengths, const Executor& executor);

}  // namespace occam
