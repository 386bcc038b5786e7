// Metropolis-Hastings with independent proposals from the quadratic approximation. All the
// proposals are scored in one vectorised pass.
#pragma once

#include <optional>
#include <vector>

#include "base/executor.h"
#include "base/random.h"
#include "fit/mode.h"
#include "model/posterior.h"

namespace occam {

// One chain, in free coordinates. Empty if the importance ratios show that the proposals do not
// cover the posterior well.
std::optional<Matrix> sample_by_proposals(const Posterior& posterior,
                                          const std::vector<Mode>& modes, Index count, Seed seed,
                                          const Executor& executor);

}  // namespace occam
