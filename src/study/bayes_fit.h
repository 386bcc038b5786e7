// Fits a Bayesian model: its mode, and draws from the cheapest sampler that passes its diagnostics.
#pragma once

#include <optional>
#include <vector>

#include "base/executor.h"
#include "base/random.h"
#include "fit/independence_sampler.h"
#include "fit/mode.h"
#include "fit/peaks.h"
#include "fit/quadratic.h"
#include "model/posterior.h"
#include "score/diagnostics.h"

namespace occam {

constexpr Index kChains = 4;
// Fewer draws than this can't show that a chain has mixed, so more are made and thinned.
constexpr Index kLeastDraws = 2000;

enum class Sampler { none, direct, proposals, nuts };

struct Sample {
  Sampler sampler = Sampler::none;
  Indices improper;  // the parameters that make the posterior improper, so that there are no draws
  Matrix draws;      // on the constrained scale, chain after chain
  Indices chains;    // their lengths
  Diagnostics diagnostics;  // of Markov chains; independent draws need none
  Index divergences = 0;
  bool converged = false;
  Matrix peaks;  // on the constrained scale, highest first
  Vector peak_shares;
  bool has_all_peaks = true;
  bool collapsed = false;  // group effects were integrated out, and then drawn given the rest
  std::optional<Mode> collapsed_mode;  // as DirectSampler has it
  LogEstimate log_evidence;  // as evidence.h defines it; NaN unless the sampler gives it free
};

// Sets the `chains` and `diagnostics` of draws that came from kChains chains.
void diagnose_draws(ConstMatrixRef draws, Sample& sample, const Executor& executor);
// The parameters after the `globals` are group effects.
bool has_converged(const Sample& sample, Index globals);

// With a count of 0 it only finds the peaks and whether the posterior is proper.
Sample sample_posterior(const Posterior& posterior, const Starts& starts, Index count, Seed seed,
                        const Executor& executor);

// The peaks in free coordinates that hold enough of the mass to be sampled, highest first. There
// are none if every climb fails.
std::vector<Mode> find_main_peaks(const Posterior& posterior, const Starts& starts,
                                  const Executor& executor);

// The chains of `nuts` or `proposals`, with no diagnostics and no fallback.
Matrix run_sampler(const Posterior& posterior, const Starts& starts, Sampler sampler, Index count,
                   Seed seed, const Executor& executor);

struct BayesFit {
  Sample sample;
  Mode mode;  // on the constrained scale
  QuadraticDraws quadratic;
};

// Draws from the quadratic approximation, if asked, and otherwise from the posterior.
BayesFit fit_bayes(const Posterior& posterior, const Starts& starts, bool quadratic, Index count,
                   Seed seed, const Executor& executor);

}  // namespace occam
