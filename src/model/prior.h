// A product of normalised factors: independent priors of parameters or their combinations, and
// joint ones whose arguments may be parameters. It also has the bounds of each parameter.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "model/effect_block.h"
#include "model/likelihood.h"
#include "model/tape_likelihood.h"

namespace occam {

struct ParameterPrior {
  std::string distribution;  // as log_density() names it; "flat"; or "conditional" on others
  std::vector<double> arguments;
  double lower = -kInfinity;
  double upper = kInfinity;

  bool is_bounded() const { return lower > -kInfinity || upper < kInfinity; }
  bool is_proper() const { return !arguments.empty() || distribution == "conditional"; }
};

// The prior of each of these parameters applies to its row of `weights` times the leading
// parameters, as an intercept's does at the mean of the predictors.
struct Combinations {
  Indices parameters;
  Matrix weights;
};

// The densities of the parameters whose priors are "conditional".
struct JointPriors {
  std::vector<std::shared_ptr<const Likelihood>> factors;  // log densities, as sums over rows
  std::vector<EffectBlock> effects;                        // of the last parameters, in order
  bool hierarchical = false;  // some have parameters as arguments, so there may be no mode
};

class Prior {
 public:
  explicit Prior(std::vector<ParameterPrior> parameters, Combinations combinations = {},
                 JointPriors joint = {});

  Index size() const { return length(parameters_); }
  const ParameterPrior& operator[](Index j) const { return parameters_[j]; }
  const JointPriors& joint() const { return joint_; }
  // The parameters that are not group effects.
  Index globals() const { return joint_.effects.empty() ? size() : joint_.effects[0].places.first; }
  Prior without_last_block() const;

  // What the priors apply to, for columns of parameters or of directions.
  Matrix combined(Matrix columns, const Executor& executor) const;

  // As for a Likelihood. The bounds are not checked. Group effects are left out, since whatever
  // samples or integrates them does so in coordinates of its own.
  double log_density(const Vector& theta, Vector& gradient, const Executor& executor) const;
  Matrix information(const Vector& theta, const Directions& directions,
                     const Executor& executor) const;
  Vector log_densities(ConstMatrixRef draws, const Executor& executor) const;

 private:
  // The parameters of one distribution, as the rows of a tape.
  struct Group {
    std::vector<int> codes;
    std::vector<std::vector<double>> arguments;
    std::unique_ptr<TapeLikelihood> tape;
  };

  double separate_log_density(const Vector& values, Vector& gradient,
                              const Executor& executor) const;

  std::vector<ParameterPrior> parameters_;
  Combinations combinations_;
  JointPriors joint_;
  std::vector<std::shared_ptr<const Group>> groups_;
};

}  // namespace occam
