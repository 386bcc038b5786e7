// The GLM kernels: those of model/densities.h, specialised for speed. Each writes a row's deviance,
// -2 log density, as
//
//   loss(y, mean) / dispersion + copies * dispersion_term(dispersion) + data_term(y)
//
// so that fitting needs only the loss, and scoring many draws computes the last term once.
#pragma once

#include <memory>

#include "base/types.h"
#include "distributions/link.h"

namespace occam {

// The responses of a block of rows.
struct Outcomes {
  Block y;  // a proportion, for the binomial
  Block weight;
  bool weighted = true;  // otherwise each weight is 1, or 0
  Block trials;          // binomial only; empty where the weights are the trials
  Indices ignored;       // the rows of weight 0, whose results are set to 0 whatever they hold
};

class Distribution {
 public:
  virtual ~Distribution() = default;

  // NaN where the mean lies outside the distribution's range.
  virtual Block loss(const Outcomes& outcomes, const Link& link, const Block& eta) const = 0;
  // The loss when each mean equals its response.
  virtual Block saturated_loss(const Outcomes& outcomes) const {
    return Block::Zero(outcomes.y.size());
  }
  virtual Block data_term(const Outcomes& outcomes) const = 0;

  virtual bool has_dispersion() const { return false; }
  virtual Block dispersion_term(const Block& dispersion) const {
    return Block::Zero(dispersion.size());
  }
  virtual double dispersion_term_slope(double /*dispersion*/) const { return 0; }
  // The maximum-likelihood dispersion, from the mean loss.
  virtual double best_dispersion(double mean_loss) const { return mean_loss; }
  // The dispersion is the distribution's own parameter, such as sigma, to this power.
  virtual int scale_power() const { return 0; }
  // How many observations each row stands for.
  virtual Block copies(const Outcomes& outcomes) const { return outcomes.weight; }

  virtual Block residual(const Block& y, const Mean& mean) const { return y - mean.value; }
  // At a dispersion of 1; then its derivative by the mean.
  virtual Block variance(const Mean& mean) const = 0;
  virtual Block variance_slope(const Mean& mean) const = 0;

  // The responses, moved inside the range of the mean.
  virtual Block starting_mean(const Outcomes& outcomes) const { return outcomes.y; }
};

std::shared_ptr<const Distribution> make_gaussian();
std::shared_ptr<const Distribution> make_binomial();
std::shared_ptr<const Distribution> make_poisson();
std::shared_ptr<const Distribution> make_gamma();

}  // namespace occam
