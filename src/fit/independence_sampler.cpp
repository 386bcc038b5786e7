#include "fit/independence_sampler.h"

#include <algorithm>
#include <cmath>

#include "distributions/pareto.h"
#include "fit/proposal.h"
#include "simd/blocks.h"

namespace occam {
namespace {

// For the effective share of the proposals.
constexpr double kGoodEfficiency = 0.7;
constexpr double kLeastEfficiency = 0.25;
constexpr double kMostShape = 0.5;
constexpr double kModestRatio = 5;  // times the mean ratio
constexpr int kAdaptations = 3;

struct Batch {
  Matrix points;
  Vector log_ratios;
  Vector weights;

  double efficiency() const {
    return 1 / (weights.squaredNorm() * static_cast<double>(weights.size()));
  }

  // A heavy tail of ratios means a region that is proposed too seldom. It can do no harm while
  // even the largest ratio is modest.
  bool has_heavy_tail() const {
    const double largest = weights.maxCoeff();
    if (largest * static_cast<double>(weights.size()) < kModestRatio) return false;
    const Vector ratios = weights / largest;
    return ParetoTail().fit(ratios.data(), ratios.size(), 1) > kMostShape;
  }
};

Batch propose(const Posterior& posterior, const Proposal& proposal, Index count, Random& random,
              const Executor& executor) {
  Batch batch{proposal.draw(count, random), {}, {}};
  batch.log_ratios = posterior.log_densities(batch.points, Scale::free, executor) -
                     proposal.log_densities(batch.points);
  batch.weights = simd::normalise_log_weights(batch.log_ratios);
  return batch;
}

}  // namespace

std::optional<Matrix> sample_by_proposals(const Posterior& posterior,
                                          const std::vector<Mode>& modes, Index count, Seed seed,
                                          const Executor& executor) {
  Random random(seed);
  Proposal proposal(modes, executor);
  const Index pilot_size = std::max<Index>(1000, 20 * posterior.size());
  Batch pilot = propose(posterior, proposal, pilot_size, random, executor);
  for (int round = 0; round < kAdaptations && pilot.efficiency() < kGoodEfficiency; ++round) {
    proposal.adapt(pilot.points, pilot.weights);
    pilot = propose(posterior, proposal, 2 * pilot_size, random, executor);
  }
  if (!(pilot.efficiency() > kLeastEfficiency)) return std::nullopt;

  // Thinning makes up for the proposals that will be rejected.
  const auto thinning = static_cast<Index>(std::ceil(0.6 / std::pow(pilot.efficiency(), 2)));
  const Batch batch = propose(posterior, proposal, count * thinning, random, executor);
  if (!(batch.efficiency() > kLeastEfficiency) || batch.has_heavy_tail()) return std::nullopt;

  // Starting from a weighted pick of the pilot leaves nothing to burn in.
  Index start = 0;
  for (double left = random.uniform();
       start + 1 < pilot.weights.size() && left > pilot.weights[start];) {
    left -= pilot.weights[start++];
  }
  Vector current = pilot.points.row(start);
  double current_ratio = pilot.log_ratios[start];
  Matrix chain(count, posterior.size());
  for (Index i = 0; i < batch.points.rows(); ++i) {
    if (std::log(random.uniform()) < batch.log_ratios[i] - current_ratio) {
      current = batch.points.row(i);
      current_ratio = batch.log_ratios[i];
    }
    chain.row(i / thinning) = current;
  }
  return chain;
}

}  // namespace occam
