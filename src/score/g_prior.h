// Integrals over g ~ InverseGamma(1/2, scale^2 / 2). Coefficients that are Normal(0, g sigma^2)
// then have the Cauchy prior of Jeffreys, Zellner and Siow (Liang et al., 2008).
#pragma once

#include <functional>

#include "base/types.h"

namespace occam {

// The relative error of a rule is about exp(-accuracy).
constexpr double kFullAccuracy = 19;

// The prior's log density of log(g).
double log_g_density(double log_g, double scale);

// The step in log(x) of a trapezoid rule for any mixture of Gamma densities of one shape.
double trapezoid_step(double shape, double accuracy);

// A trapezoid rule on log(g), for the likelihood of `df` coefficients. It holds the posterior of g
// from its last integral, so each thread needs its own.
class GRule {
 public:
  // Adds the log likelihood at each g to the sum beside it.
  using LogLikelihood = std::function<void(ConstVectorRef g, VectorRef sums)>;

  GRule(double scale, double df, double accuracy = kFullAccuracy);

  // The log of the likelihood's prior mean. The likelihood does not rise beyond `peak`.
  double integrate(double peak, const LogLikelihood& add_log_likelihood);

  // The nodes of the last integral, and their posterior probabilities.
  ConstVectorRef g() const { return g_.head(count_); }
  ConstVectorRef probabilities() const { return values_.head(count_); }
  // Every integral starts at the same node.
  double node(Index k) const { return g_[k]; }

 private:
  void extend(Index count);

  double scale_;
  double accuracy_;
  double step_;
  double first_;  // the logarithm of the first node
  double tail_;   // how far beyond its peak the posterior of log(g) is usually negligible
  Vector g_;
  Vector log_weights_;
  Vector values_;
  Index count_ = 0;
};

// An effect whose coefficients share one g, beside only flat priors: a t-test, a balanced one-way
// ANOVA or a regression. Each direction of the effect has variance sigma^2 (1 + information g).
struct SingleEffect {
  double squares_ratio;  // the effect's sum of squares over the error's: t^2 / df, or R2 / (1 - R2)
  double df;
  double error_df;
  double information;  // n for one sample and for a regression; n1 n2 / (n1 + n2) for two samples
};

// The rule must be for the effect's df.
double log_jzs_factor(const SingleEffect& effect, GRule& rule);

}  // namespace occam
