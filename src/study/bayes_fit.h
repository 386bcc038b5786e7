// Fits a Bayesian model: its mode, and draws from the cheapest sampler that passes its diagnostics.
#pragma once

#include <cstdint>
#include <vector>

#include "base/executor.h"
#include "base/random.h"
#include "fit/mode.h"
#include "fit/quadratic.h"
#include "model/posterior.h"

namespace occam {

enum class Sampler { none, direct, proposals, nuts };

struct Sample {
  Sampler sampler = Sampler::none;
  Indices improper;  // the parameters that make the posterior improper, so that there are no draws
  Matrix draws;      // on the constrained scale, chain after chain
  Indices chains;    // their lengths
  Vector rhat;
  Vector effective_draws;
  Index divergences = 0;
  bool converged = false;
  Matrix peaks;  // places from which to look for the mode on the constrained scale
};

// `starts` has a point in each row, on the constrained scale. With a count of 0 it only finds
// the peaks and whether the posterior is proper.
Sample sample_posterior(const Posterior& posterior, ConstMatrixRef starts, Index count, Seed seed,
                        const Executor& executor);

// One chain of `nuts` or `proposals` from the highest mode, with no diagnostics and no fallback.
Matrix run_sampler(const Posterior& posterior, ConstMatrixRef starts, Sampler sampler, Index count,
                   Seed seed, const Executor& executor);

struct BayesFit {
  Sample sample;
  Mode mode;  // on the constrained scale
  QuadraticDraws quadratic;
};

// Draws from the quadratic approximation, if asked, and otherwise from the posterior.
BayesFit fit_bayes(const Posterior& posterior, ConstMatrixRef starts, bool quadratic, Index count,
                   Seed seed, const Executor& executor);

}  // namespace occam
