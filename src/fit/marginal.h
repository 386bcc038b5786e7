// Integrates group effects out of a likelihood.
//
// Laplace's method is exact for a Gaussian model. Otherwise the integral is by adaptive
// quadrature, centred and scaled as by Liu and Pierce (1994), and one inside another where factors
// are nested. Crossed factors have no such integral. Each then corrects Laplace's method by
// quadrature with the others held at their mode, so that a factor of no variance changes nothing.
#pragma once

#include <vector>

#include "fit/effects_mode.h"

namespace occam {

struct Marginal {
  Vector log_lik;  // shares by row, which mean something only when summed over whole clusters
  double laplace;  // the total without the quadrature
  bool approximate = false;  // some factors are crossed, or have too many effects for quadrature
};

Marginal integrate_effects(const MixedModel& model, const Executor& executor);

// For each held-out row.
struct MixedPrediction {
  Vector log_density;
  Vector predictor;  // at the effects' mode given the training rows
};

// Scores the rows after the first `trained`, given those. `groups` is empty to score them one at a
// time. Otherwise it has a label for each, and a group's rows share their joint density equally.
MixedPrediction predict_held_out(const MixedModel& model, Index trained, const Indices& groups,
                                 const Executor& executor);

}  // namespace occam
