#include <cmath>

#include "distributions/distribution.h"
#include "distributions/special.h"

namespace occam {
namespace {

// A row's weight is its trials times the number of copies of the row.
class Binomial : public Distribution {
  Block loss(const Outcomes& outcomes, const Link& link, const Block& eta) const override {
    return link.binomial_loss(eta, outcomes.y, outcomes.weight);
  }

  Block saturated_loss(const Outcomes& outcomes) const override {
    return loss(outcomes, find_link("identity"), outcomes.y);
  }

  Block data_term(const Outcomes& outcomes) const override {
    const Block& trials = outcomes.trials.size() > 0 ? outcomes.trials : outcomes.weight;
    Block term = outcomes.y * (1 - outcomes.y);
    for (Index i = 0; i < term.size(); ++i) {
      if (term[i] == 0) continue;  // all or none can happen in only one way
      const double successes = std::round(outcomes.y[i] * trials[i]);
      const double log_ways = log_factorial(trials[i]) - log_factorial(successes) -
                              log_factorial(trials[i] - successes);
      term[i] = -2 * log_ways * outcomes.weight[i] / trials[i];
    }
    return term;
  }

  Block residual(const Block& y, const Mean& mean) const override {
    return y * mean.complement - (1 - y) * mean.value;
  }
  Block variance(const Mean& mean) const override { return mean.value * mean.complement; }
  Block variance_slope(const Mean& mean) const override { return mean.complement - mean.value; }

  Block starting_mean(const Outcomes& outcomes) const override {
    return (outcomes.weight * outcomes.y + 0.5) / (outcomes.weight + 1);
  }
};

}  // namespace

std::shared_ptr<const Distribution> make_binomial() { return std::make_shared<Binomial>(); }

}  // namespace occam
