// Chains of the no-U-turn sampler. It seldom crosses a valley, so where there are several peaks
// each has its own tuning, and independent proposals jump between them, much as in Pompe, Holmes
// and Latuszynski (2020).
#pragma once

#include <vector>

#include "base/executor.h"
#include "base/random.h"
#include "fit/mode.h"
#include "model/posterior.h"

namespace occam {

struct NutsSettings {
  Index warmup;
  Index thinning;
  double target_acceptance;
};

struct NutsDraws {
  Matrix free;  // chain after chain
  Index divergences;
};

NutsDraws sample_by_nuts(const Posterior& posterior, const std::vector<Mode>& peaks, Index chains,
                         Index count, NutsSettings settings, Seed seed, const Executor& executor);

}  // namespace occam
