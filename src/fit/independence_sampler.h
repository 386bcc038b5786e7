// Metropolis-Hastings with independent proposals, which are all scored in one vectorised pass.
#pragma once

#include <optional>

#include "base/executor.h"
#include "base/random.h"
#include "fit/proposal.h"
#include "model/posterior.h"

namespace occam {

// A logarithm and its Monte Carlo error.
struct LogEstimate {
  double value = kNaN;
  double error = kNaN;
};

// A point in free coordinates, and the log ratio of the posterior's density to the proposal's.
struct Position {
  Vector free;
  double log_ratio;
};

// Points drawn from a proposal.
struct Batch {
  Matrix points;
  Vector log_ratios;

  Batch(const Posterior& posterior, const Proposal& proposal, Matrix drawn,
        const Executor& executor);

  Position at(Index row) const { return {points.row(row), log_ratios[row]}; }
  // Accepts or rejects each of these rows in turn.
  void advance(Range rows, Position& position, Random& random) const;
};

struct IndependenceDraws {
  Matrix free;  // chain after chain
  LogEstimate log_evidence;
};

// Adapts the proposal, and runs a chain from each row of `starts`. Empty if the importance ratios
// show that the proposals still do not cover the posterior well. Unless it is `log_concave` it may
// have long, thin ridges, and the ratios are held to more.
std::optional<IndependenceDraws> sample_by_proposals(const Posterior& posterior, Proposal proposal,
                                                     const Matrix& starts, bool log_concave,
                                                     Index count, Seed seed,
                                                     const Executor& executor);

}  // namespace occam
