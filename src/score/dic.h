// Deviance information criterion of Spiegelhalter et al. (2002).
#pragma once

#include "base/types.h"
#include "model/log_lik_source.h"
#include "score/monte_carlo.h"

namespace occam {

struct Dic {
  MonteCarloMean mean_deviance;  // averaged over the draws
  double deviance_at_mean;       // at the posterior mean of the parameters
  Vector pointwise;

  double penalty() const { return mean_deviance.mean - deviance_at_mean; }
  double estimate() const { return mean_deviance.mean + penalty(); }
};

// `at_mean` is each row's log likelihood at the posterior mean of the parameters.
inline Dic dic(const Margins& log_lik, ConstVectorRef at_mean, const Indices& chain_lengths) {
  return {monte_carlo_mean(-2 * log_lik.by_draw, chain_lengths), -2 * at_mean.sum(),
          2 * at_mean - 4 * log_lik.by_row};
}

// The posterior mean has an error too. `influence` is the gradient of the log likelihood there,
// times each draw's distance from it.
inline double dic_error(const Margins& log_lik, ConstVectorRef influence,
                        const Indices& chain_lengths) {
  return monte_carlo_error(2 * influence - 4 * log_lik.by_draw, chain_lengths);
}

// From the deviance's draws alone, the penalty is half their variance (Gelman et al., 2004).
struct VarianceDic {
  MonteCarloMean mean_deviance;
  double penalty;
  double monte_carlo_error;
};

inline VarianceDic variance_dic(ConstVectorRef deviances, const Indices& chain_lengths) {
  const MonteCarloMean mean = monte_carlo_mean(deviances, chain_lengths);
  const Vector halves = (deviances.array() - mean.mean).square() / 2;
  return {mean, halves.sum() / static_cast<double>(halves.size() - 1),
          monte_carlo_error(deviances + halves, chain_lengths)};
}

}  // namespace occam
