// Exact leave-one-out for a Bayesian model, by sampling the posterior without each row or group.
#pragma once

#include "base/executor.h"
#include "base/random.h"
#include "model/posterior.h"

namespace occam {

// A logarithm and its Monte Carlo error. NaN where the other rows leave an improper posterior.
struct LogEstimate {
  double value = kNaN;
  double error = kNaN;
};

// log p(unit | the other rows), for each of `units`, which are sorted sets of rows. `starts` are on
// the parameters' own scale.
std::vector<LogEstimate> refit_rows(const Posterior& posterior, ConstMatrixRef starts,
                                    const std::vector<Indices>& units, Seed seed,
                                    const Executor& executor);

}  // namespace occam
