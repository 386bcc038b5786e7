#include <cmath>

#include "distributions/distribution.h"
#include "distributions/special.h"
#include "simd/blocks.h"

namespace occam {
namespace {

// The dispersion is 1 / shape.
class Gamma : public Distribution {
  Block loss(const Outcomes& outcomes, const Link& link, const Block& eta) const override {
    const Block ratio = outcomes.y / link.mean(eta);
    return 2 * outcomes.weight * ((ratio - 1) - simd::log(ratio));
  }
  Block data_term(const Outcomes& outcomes) const override {
    return 2 * outcomes.weight * simd::log(outcomes.y);
  }

  bool has_dispersion() const override { return true; }
  Block dispersion_term(const Block& dispersion) const override {
    return -2 * dispersion.inverse().unaryExpr(&stirling_gap);
  }
  double dispersion_term_slope(double dispersion) const override {
    const double shape = 1 / dispersion;
    return 2 * shape * shape * (std::log(shape) - digamma(shape));
  }
  double best_dispersion(double mean_loss) const override { return gamma_dispersion(mean_loss); }
  int scale_power() const override { return -1; }

  Block variance(const Mean& mean) const override { return mean.value.square(); }
  Block variance_slope(const Mean& mean) const override { return 2 * mean.value; }
};

}  // namespace

std::shared_ptr<const Distribution> make_gamma() { return std::make_shared<Gamma>(); }

}  // namespace occam
