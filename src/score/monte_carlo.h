// The precision of an average over Markov chains.
#pragma once

#include "base/types.h"

namespace occam {

struct MonteCarloMean {
  double mean;
  double error;  // its standard error
  double effective_draws;
};

// `values` holds the chains one after another. The autocorrelations are pooled over the chains and
// summed by Geyer's (1992) initial monotone sequence, so chains that disagree raise the error.
MonteCarloMean monte_carlo_mean(ConstVectorRef values, const Indices& chain_lengths);

// The potential scale reduction over the halves of the chains: near 1 if they agree. It is the
// larger of those for the values and for their distances from the mean, which compare spreads.
double split_rhat(ConstVectorRef values, const Indices& chain_lengths);

}  // namespace occam
