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

// The same error, or NaN if there are too few effective draws, or their tails are too heavy, for
// it to be known to within about a quarter.
double monte_carlo_error(ConstVectorRef values, const Indices& chain_lengths);

}  // namespace occam
