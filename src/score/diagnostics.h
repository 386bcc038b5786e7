// The convergence diagnostics of Vehtari, Gelman, Simpson, Carpenter and Buerkner (2021), as the
// posterior package computes them.
#pragma once

#include "base/executor.h"
#include "base/types.h"

namespace occam {

// A value for each parameter; NaN for one that is constant, or for chains that are too short.
struct Diagnostics {
  Vector rhat;      // rank-normalised and split: the larger of those for location and for spread
  Vector bulk_ess;  // the effective sample size of the normal scores of the ranks
  Vector tail_ess;  // the smaller of those for the 5% and 95% quantiles
};

// `draws` has a column for each parameter, and holds the chains one after another.
Diagnostics diagnose(ConstMatrixRef draws, const Indices& chain_lengths, const Executor& executor);

}  // namespace occam
