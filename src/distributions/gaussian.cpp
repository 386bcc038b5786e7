#include "distributions/distribution.h"
#include "simd/blocks.h"

namespace occam {
namespace {

// The dispersion is the variance. A weight is a precision, as in lm(), and copies nothing.
class Gaussian : public Distribution {
  Block loss(const Outcomes& outcomes, const Link& link, const Block& eta) const override {
    return outcomes.weight * (outcomes.y - link.mean(eta)).square();
  }
  Block data_term(const Outcomes& outcomes) const override {
    if (!outcomes.weighted) return Block::Zero(outcomes.y.size());
    return -simd::log(outcomes.weight);
  }

  bool has_dispersion() const override { return true; }
  Block dispersion_term(const Block& dispersion) const override {
    return simd::log(2 * kPi * dispersion);
  }
  double dispersion_term_slope(double dispersion) const override { return 1 / dispersion; }
  int scale_power() const override { return 2; }
  Block copies(const Outcomes& outcomes) const override { return Block::Ones(outcomes.y.size()); }

  Block variance(const Mean& mean) const override { return Block::Ones(mean.value.size()); }
  Block variance_slope(const Mean& mean) const override { return Block::Zero(mean.value.size()); }
};

}  // namespace

std::shared_ptr<const Distribution> make_gaussian() { return std::make_shared<Gaussian>(); }

}  // namespace occam
