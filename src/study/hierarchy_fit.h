// Draws from a hierarchical posterior, and its evidence. Effects that can be are integrated out
// first.
#pragma once

#include "study/bayes_fit.h"

namespace occam {

// The draws may be very many, so they go to `draws` and not into the sample. Its
// `peaks` are one typical point, from which refits can start. Its diagnostics may be of the leading
// parameters alone.
Sample sample_hierarchy(const Posterior& posterior, const Starts& starts, bool with_evidence,
                        Seed seed, const Executor& executor, MatrixRef draws);

// The starts of the parameters that are not effects.
Starts leading_starts(const Starts& starts, Index count);

}  // namespace occam
