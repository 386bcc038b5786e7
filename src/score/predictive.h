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

// What makes a row doubtful.
struct Doubts {
  double most_k = kInfinity;
  double least_efficiency = 0;  // the effective share of the draws, under the row's weights
  Indices set_aside;            // rows that are so in any case
};

// `efficiencies` is each row's effective share of the unweighted draws, which sets the length of
// its Pareto tail.
PredictiveScores predictive_scores(const LogLikSource& source, Correction correction,
                                   ConstVectorRef efficiencies, const Doubts& doubts,
                                   const Indices& chain_lengths, const Executor& executor);

}  // namespace occam
