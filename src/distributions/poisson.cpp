#include "distributions/distribution.h"
#include "distributions/special.h"
#include "simd/blocks.h"

namespace occam {
namespace {

class Poisson : public Distribution {
  // Written in the ratio of mean to count, so that large counts do not cancel.
  Block loss(const Outcomes& outcomes, const Link& link, const Block& eta) const override {
    const Block& y = outcomes.y;
    const Block divisor = y.max(1.0);
    const Block ratio = link.mean(eta) / divisor;
    // A count of 0 takes no share of the logarithm, but a negative mean still gives NaN.
    return 2 * outcomes.weight * divisor *
           simd::mix(y.min(1.0), (ratio - 1) - simd::log(ratio), ratio);
  }
  Block data_term(const Outcomes& outcomes) const override {
    return -2 * outcomes.weight * outcomes.y.unaryExpr(&log_poisson_peak);
  }

  Block variance(const Mean& mean) const override { return mean.value; }
  Block variance_slope(const Mean& mean) const override { return Block::Ones(mean.value.size()); }
  Block starting_mean(const Outcomes& outcomes) const override { return outcomes.y + 0.1; }
};

}  // namespace

std::shared_ptr<const Distribution> make_poisson() { return std::make_shared<Poisson>(); }

}  // namespace occam
