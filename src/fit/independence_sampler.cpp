#include "fit/independence_sampler.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "distributions/pareto.h"
#include "simd/blocks.h"

namespace occam {
namespace {

// For the effective share of the proposals.
constexpr double kGoodEfficiency = 0.7;
constexpr double kFairEfficiency = 0.5;
constexpr double kLeastEfficiency = 0.25;

constexpr double kMostShape = 0.5;
constexpr double kModestRatio = 5;  // times the mean ratio
// A chain stays about this many draws at the point of the largest ratio, or fewer.
constexpr double kLongestStay = 8;
constexpr Index kMostThinning = 16;

constexpr int kAdaptations = 3;
// With few parameters a mixture can follow any shape, for less than the no-U-turn sampler costs.
constexpr Index kMostGrownParameters = 8;
constexpr int kGrowths = 20;
// A ridge that is left out shows first as raised ratios at its foot, among many points. The mixture
// grows along it while there are any.
constexpr int kRidgeRounds = 14;
constexpr double kMostRidgeRatio = 8;
constexpr Index kRidgePoints = 16000;
constexpr Index kMostRidgeWork = 2000000;  // points times rows, unless the first pilot fails

struct Weights {
  Vector values;

  explicit Weights(const Batch& batch) : values(simd::normalise_log_weights(batch.log_ratios)) {}

  double count() const { return static_cast<double>(values.size()); }
  double efficiency() const { return 1 / (values.squaredNorm() * count()); }
  double largest_ratio() const { return values.maxCoeff() * count(); }

  // A heavy tail of ratios means a region that is proposed too seldom. It can do no harm while
  // even the largest ratio is modest.
  bool has_heavy_tail() const {
    if (largest_ratio() < kModestRatio) return false;
    const Vector ratios = values / values.maxCoeff();
    return ParetoTail().fit(ratios.data(), ratios.size(), 1) > kMostShape;
  }
  bool covers(double least_efficiency) const {
    return efficiency() > least_efficiency && !has_heavy_tail();
  }

  // Makes up for the proposals that will be rejected.
  Index thinning() const {
    const double wanted = std::max(0.6 / std::pow(efficiency(), 2), largest_ratio() / kLongestStay);
    return static_cast<Index>(std::min<double>(std::ceil(wanted), kMostThinning));
  }
};

// Each chain warms up on its part of the pilot.
IndependenceDraws run_chains(const Batch& starts, const Batch& pilot, const Batch& batch,
                             const Weights& weights, Index count, Random& random) {
  const Index chains = starts.points.rows();
  const Index thinning = batch.points.rows() / count;
  Matrix free(count, batch.points.cols());
  for (Index chain = 0; chain < chains; ++chain) {
    Position position = starts.at(chain);
    pilot.advance(Range::share(pilot.points.rows(), chain, chains), position, random);
    const Range rows = Range::share(count, chain, chains);
    for (Index i = rows.begin; i < rows.end; ++i) {
      batch.advance({i * thinning, (i + 1) * thinning}, position, random);
      free.row(i) = position.free;
    }
  }
  const LogEstimate log_mean_ratio{batch.log_ratios.maxCoeff() - std::log(weights.largest_ratio()),
                                   std::sqrt((1 / weights.efficiency() - 1) / weights.count())};
  return {std::move(free), log_mean_ratio};
}

}  // namespace

Batch::Batch(const Posterior& posterior, const Proposal& proposal, Matrix drawn,
             const Executor& executor)
    : points(std::move(drawn)),
      log_ratios(posterior.log_densities(points, Scale::free, executor) -
                 proposal.log_densities(points)) {
  log_ratios = log_ratios.array().isFinite().select(log_ratios, -kInfinity);
}

void Batch::advance(Range rows, Position& position, Random& random) const {
  for (Index i = rows.begin; i < rows.end; ++i) {
    if (std::log(random.uniform()) < log_ratios[i] - position.log_ratio) {
      position.free = points.row(i);
      position.log_ratio = log_ratios[i];
    }
  }
}

std::optional<IndependenceDraws> sample_by_proposals(const Posterior& posterior, Proposal proposal,
                                                     const Matrix& starts, bool log_concave,
                                                     Index count, Seed seed,
                                                     const Executor& executor) {
  Random random(seed);
  const auto propose = [&](Index size) {
    return Batch(posterior, proposal, proposal.draw(size, random), executor);
  };
  const bool may_grow = posterior.size() <= kMostGrownParameters;
  const int last_round = may_grow ? kGrowths : kAdaptations;
  const Index pilot_size = std::max<Index>(1000, 20 * posterior.size() * proposal.components());
  for (int round = 0; round <= last_round; ++round) {
    Batch pilot = propose(std::min(round + 1, may_grow ? 4 : 2) * pilot_size);
    Weights weights(pilot);
    if (weights.values.hasNaN()) break;
    const double wanted = round == last_round    ? kLeastEfficiency
                          : round < kAdaptations ? kGoodEfficiency
                                                 : kFairEfficiency;
    const bool wary = may_grow && !log_concave;
    const double most_ratio = wary && round < kRidgeRounds ? kMostRidgeRatio : kInfinity;
    if (weights.efficiency() > wanted && weights.largest_ratio() < most_ratio) {
      const Index least_points =
          round > 0 ? kRidgePoints
                    : std::min(kRidgePoints, kMostRidgeWork / posterior.likelihood().rows());
      const Index thinning = std::max(weights.thinning(), wary ? least_points / count : 1);
      Batch batch = propose(count * thinning);
      weights = Weights(batch);
      if (weights.covers(kLeastEfficiency) && weights.thinning() <= 2 * thinning &&
          weights.largest_ratio() < most_ratio) {
        return run_chains(Batch(posterior, proposal, starts, executor), pilot, batch, weights,
                          count, random);
      }
      pilot = std::move(batch);
    }
    if (may_grow && round > 0) {
      proposal.grow(pilot.points, weights.values);
      proposal.adapt(pilot.points, weights.values);
    }
    proposal.adapt(pilot.points, weights.values);
  }
  return std::nullopt;
}

}  // namespace occam
