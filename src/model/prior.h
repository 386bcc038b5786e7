// A product of normalised factors: independent priors of parameters or their combinations, and
// joint ones whose arguments may be parameters. It also has the bounds of each parameter.
#pragma once

#include <memory>
#include <string>
#include <vector>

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

// The prior of each of these parameters applies to its row of `weights` times all the parameters,
// as an intercept's does at the mean of the predictors.
struct Combinations {
  Indices parameters;
  Matrix weights;
};

// The log densities of the parameters whose priors are "conditional", as sums over rows.
using Factors = std::vector<std::shared_ptr<const Likelihood>>;

class Prior {
 public:
  explicit Prior(std::vector<ParameterPrior> parameters, Combinations combinations = {},
                 Factors factors = {});

  Index size() const { return length(parameters_); }
  const ParameterPrior& operator[](Index j) const { return parameters_[j]; }

  // What the priors apply to, for columns of parameters or of directions.
  Matrix combined(Matrix columns, const Executor& executor) const;

  // As for a Likelihood. The bounds are not checked.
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
  Factors factors_;
  std::vector<std::shared_ptr<const Group>> groups_;
};

}  // namespace occam
