#include "score/bridge.h"

#include <algorithm>
#include <cmath>

#include "score/monte_carlo.h"
#include "simd/kernels.h"

namespace occam {
namespace {

constexpr double kLeastOverlap = 30;  // in draws
constexpr double kDecisiveOdds = 50;  // in logarithms
constexpr double kBridgeTolerance = 1e-6;

Vector chances(const Vector& log_odds) {
  const Vector bounded = log_odds.cwiseMax(-700.0).cwiseMin(700.0);
  Vector p(bounded.size());
  Vector q(bounded.size());
  simd::kernels().logistic(bounded.data(), bounded.size(), p.data(), q.data());
  return p;
}

}  // namespace

ChainHalves::ChainHalves(const Indices& chain_lengths) {
  for (const Index size : chain_lengths) {
    const Index first = length(early) + length(late);
    for (Index i = 0; i < size; ++i) (i < size / 2 ? early : late).push_back(first + i);
    late_lengths.push_back(size - size / 2);
  }
}

double Bridge::error(const Indices& chain_lengths) const {
  return std::hypot(monte_carlo_error(first_influence, chain_lengths),
                    monte_carlo_error(second_influence, chain_lengths));
}

// At the answer, as many draws of each seem to have come from the other.
Bridge bridge(const Vector& at_first, const Vector& at_second) {
  double low = kInfinity;
  double high = -kInfinity;
  for (const Vector* side : {&at_first, &at_second}) {
    low =
        std::min(low, side->array().isFinite().select(*side, kInfinity).minCoeff() - kDecisiveOdds);
    high = std::max(high,
                    side->array().isFinite().select(*side, -kInfinity).maxCoeff() + kDecisiveOdds);
  }
  Vector first = Vector::Zero(at_first.size());
  Vector second = first;
  for (int halving = 0; halving < 100 && high - low > kBridgeTolerance; ++halving) {
    // A draw from far out in a tail can put an end of the bracket at 1e300.
    const double middle = std::sinh((std::asinh(low) + std::asinh(high)) / 2);
    first = chances(middle - at_first.array());
    second = chances(at_second.array() - middle);
    (first.sum() > second.sum() ? high : low) = middle;
  }
  const double overlap = first.sum() > kLeastOverlap ? first.mean() : kNaN;
  return {(low + high) / 2, -first / overlap, second / overlap};
}

}  // namespace occam
