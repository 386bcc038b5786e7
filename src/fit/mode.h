// Climbs to a peak of a posterior by Newton's method. Each Hessian is taken along the axes of the
// one before, so that badly scaled and strongly correlated parameters lose no digits.
#pragma once

#include "base/executor.h"
#include "model/posterior.h"

namespace occam {

enum class ModeStatus {
  found,
  boundary,  // the density is highest at a bound
  singular,  // it is flat, or not quadratic, in some direction
  failed,
};

struct Mode {
  ModeStatus status = ModeStatus::failed;
  Vector free;
  double log_density = -kInfinity;
  Matrix axes;             // A A' is the inverse of the negative Hessian in the free coordinates
  Vector conditional_sds;  // of each coordinate, given the others
  Indices involved;        // the parameters at a bound, or in a singular direction

  // Laplace's approximation, less a constant.
  double log_mass = -kInfinity;
};

Mode find_mode(const Posterior& posterior, Scale scale, Vector start, const Executor& executor);

// Of the quadratic approximation, on the constrained scale. Empty if the mode has no Hessian.
Matrix mode_covariance(const Posterior& posterior, const Mode& mode, const Executor& executor);

// The parameters with improper priors along which the density, far from the mode, has not fallen
// enough to be integrable.
Indices unbounded_parameters(const Posterior& posterior, const Mode& mode,
                             const Executor& executor);

}  // namespace occam
