// The no-U-turn sampler of Hoffman and Gelman (2014), with multinomial sampling along the path.
#pragma once

#include "base/executor.h"
#include "base/random.h"
#include "model/posterior.h"

namespace occam {

struct NutsSettings {
  Index warmup;
  Index thinning;
  double target_acceptance;
};

// Fills the rows of `draws` with one chain, in free coordinates, and returns how many of its
// transitions diverged. `axes` is a square root of a first guess at the covariance.
Index run_nuts(const Posterior& posterior, const Vector& start, const Matrix& axes,
               NutsSettings settings, Seed seed, const Executor& executor, MatrixRef draws);

}  // namespace occam
