// What the quadratic approximations at a posterior's peaks give a sampler to start from.
#pragma once

#include <vector>

#include "base/executor.h"
#include "base/random.h"
#include "fit/mode.h"
#include "fit/proposal.h"
#include "model/posterior.h"

namespace occam {

// A root of a covariance near a peak, which may have a kink or a flat top.
Matrix sampling_axes(const Mode& peak);

// Each peak's share of the mass, by Laplace's approximation.
Vector laplace_shares(const std::vector<Mode>& peaks);

// A component for each peak, with about its share.
Proposal peak_proposal(const std::vector<Mode>& peaks, const Executor& executor);

// A component of equal share for each peak, whose responsibilities say where each point belongs.
Proposal peak_regions(const std::vector<Mode>& peaks, const Executor& executor);

// `count` points that are more spread out than the posterior, about each peak in turn.
Matrix dispersed_starts(const Posterior& posterior, const std::vector<Mode>& peaks, Index count,
                        Seed seed, const Executor& executor);

}  // namespace occam
