// Draws from the normal approximation at the mode, on the constrained scale.
#pragma once

#include "base/executor.h"
#include "base/random.h"
#include "fit/mode.h"
#include "model/posterior.h"

namespace occam {

struct QuadraticDraws {
  Matrix draws;  // empty if hardly any are possible
  // How good the approximation is, from the ratios of the true density to it.
  double impossible_share = 0;  // these were drawn again
  double efficiency = 0;
  Vector shifts;  // of the true means from the mode, in standard deviations
};

QuadraticDraws draw_quadratic(const Posterior& posterior, const Mode& mode, Index count, Seed seed,
                              const Executor& executor);

}  // namespace occam
