// The no-U-turn sampler of Hoffman and Gelman (2014), with multinomial sampling along the path.
// Positions are in free coordinates.
#pragma once

#include <functional>
#include <utility>

#include "base/executor.h"
#include "base/random.h"
#include "model/posterior.h"

namespace occam {

// How much each position belongs to one peak. A move is kept with the ratio of these at its two
// ends, which is what lets a chain choose its tuning by where it is. Empty for a single peak.
using Membership = std::function<double(const Vector& position)>;

class Nuts {
 public:
  // `axes` is a square root of a first guess at the covariance.
  Nuts(const Posterior& posterior, Matrix axes, Membership membership, const Executor& executor)
      : posterior_(posterior),
        executor_(executor),
        membership_(std::move(membership)),
        axes_(std::move(axes)) {}

  // Tunes the step and the axes while it moves `position`. Returns the later places that it
  // visited.
  Matrix warm_up(Vector& position, Index transitions, double target_acceptance, Random& random);

  // Returns whether the transition diverged.
  bool move(Vector& position, Random& random) const {
    return transition(position, step_, random).diverged;
  }

  const Matrix& axes() const { return axes_; }

 private:
  struct Outcome {
    double acceptance;  // the mean probability along the path
    bool diverged;
  };

  Outcome transition(Vector& position, double step, Random& random) const;
  void learn_axes(const Matrix& visited);

  const Posterior& posterior_;
  const Executor& executor_;
  Membership membership_;
  Matrix axes_;
  double step_ = 0.5;
};

}  // namespace occam
