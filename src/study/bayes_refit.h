// The density of held-out rows or groups under a Bayesian model, where an average over draws fails.
#pragma once

#include <vector>

#include "base/executor.h"
#include "base/random.h"
#include "fit/peaks.h"
#include "model/posterior.h"

namespace occam {

// The rows from which a unit is predicted: as in leave-one-out, or as in a fold or a test set.
enum class Given { all_other_rows, rows_in_no_unit };

struct Refits {
  Vector log_densities;  // NaN where the given rows leave an improper posterior
  double error;          // the Monte Carlo error of their sum
  bool converged;
};

// log p(unit | given rows) for each of `units`, which are sorted sets of rows. Each posterior that
// it samples gets `count` draws.
Refits refit_units(const Posterior& posterior, const Starts& starts,
                   const std::vector<Indices>& units, Given given, Index count, Seed seed,
                   const Executor& executor);

}  // namespace occam
