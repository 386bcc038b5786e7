#include <cmath>

#include "distributions/distribution.h"
#include "distributions/special.h"
#include "simd/blocks.h"

namespace occam {
namespace {

// With a known size, the variance is mean + mean^2 / size.
class NegativeBinomial : public Distribution {
 public:
  explicit NegativeBinomial(double size) : size_(size) {}

 private:
  Block loss(const Outcomes& outcomes, const Link& link, const Block& eta) const override {
    const Block mean = link.mean(eta);
    const Block counts = (outcomes.y > 0).select(outcomes.y * simd::log1p(size_ / mean), 0.0);
    return 2 * outcomes.weight *
           (mean < 0).select(kNaN, counts + size_ * simd::log1p(mean / size_));
  }
  Block data_term(const Outcomes& outcomes) const override {
    const Block log_ways = outcomes.y.unaryExpr([this](double y) {
      return log_rising_excess(size_, y) + y * std::log(size_) - log_factorial(y);
    });
    return -2 * outcomes.weight * log_ways;
  }

  Block variance(const Mean& mean) const override { return mean.value * (1 + mean.value / size_); }
  Block variance_slope(const Mean& mean) const override { return 1 + 2 * mean.value / size_; }

  double size_;
};

}  // namespace

std::shared_ptr<const Distribution> make_negative_binomial(double size) {
  return std::make_shared<NegativeBinomial>(size);
}

}  // namespace occam
