#include "fit/nuts_chains.h"

#include <algorithm>
#include <array>
#include <functional>
#include <numeric>
#include <utility>

#include "fit/independence_sampler.h"
#include "fit/nuts.h"
#include "fit/peak_mixture.h"
#include "linalg/streaming_qr.h"

namespace occam {
namespace {

constexpr Index kMostTunings = 8;  // lower peaks borrow the tuning of the nearest
constexpr Index kJumps = 32;       // that are tried before each transition
constexpr Index kMostDenseParameters = 40;

// How much each position belongs to one peak. A move is kept with the ratio of these at its two
// ends, which is what lets a chain choose its tuning by where it is. Empty for a single peak.
using Membership = std::function<double(const Vector& position)>;

// The sampler as it is tuned for one peak.
class PeakSampler {
 public:
  PeakSampler(const Target& target, Matrix axes, Membership membership)
      : target_(target), membership_(std::move(membership)), metric_(std::move(axes)) {}

  const Matrix& axes() const { return metric_.leading_axes(); }

  // Tunes the step and the axes while it moves `position`, and returns the later places that it
  // visited. It runs in windows, and learns the axes from all but the first and the last.
  Matrix warm_up(Vector& position, NutsSettings settings, Random& random,
                 const Executor& executor) {
    constexpr std::array<double, 5> kWindows = {0.1, 0.1, 0.2, 0.4, 0.2};
    Matrix visited;
    for (Index window = 0; window < length(kWindows); ++window) {
      visited.resize(static_cast<Index>(kWindows[window] * static_cast<double>(settings.warmup)),
                     position.size());
      StepSize size(step_);
      for (Index i = 0; i < visited.rows(); ++i) {
        step_ = size.current();
        size.learn(settings.target_acceptance - move(position, random).acceptance);
        visited.row(i) = position;
      }
      step_ = size.averaged();
      if (window > 0 && window + 1 < length(kWindows)) learn_axes(visited, executor);
    }
    return visited;
  }

  Transition move(Vector& position, Random& random) const {
    Point point(target_, position);
    const Transition transition = Nuts{target_, metric_}.move(point, step_, random);
    if (!membership_ || random.uniform() * membership_(position) < membership_(point.position))
      position = std::move(point.position);
    return transition;
  }

 private:
  // The new axes are shrunk towards the old ones. Many parameters get only a scale each.
  void learn_axes(const Matrix& visited, const Executor& executor) {
    const auto count = static_cast<double>(visited.rows());
    Matrix root =
        weighted_moments(visited, Vector::Constant(visited.rows(), 1 / count), executor).second;
    const Matrix old_root = triangle_of(axes().transpose(), executor);
    if (visited.cols() > kMostDenseParameters) {
      const Vector ratios = root.colwise().norm().cwiseQuotient(old_root.colwise().norm());
      root = old_root * ratios.asDiagonal();
    }
    const double sample_share =
        count / (count + 5 + static_cast<double>(std::min(visited.cols(), kMostDenseParameters)));
    metric_ = Metric(blend_roots(root, old_root, sample_share, executor).transpose());
  }

  const Target& target_;
  Membership membership_;
  Metric metric_;
  double step_ = 0.5;
};

}  // namespace

NutsDraws sample_by_nuts(const Posterior& posterior, const std::vector<Mode>& all_peaks,
                         Index chains, Index count, NutsSettings settings, Seed seed,
                         const Executor& executor) {
  const std::vector<Mode> peaks(all_peaks.begin(),
                                all_peaks.begin() + std::min(length(all_peaks), kMostTunings));
  const bool multimodal = peaks.size() > 1;
  const Proposal regions = peak_regions(peaks, executor);
  const auto memberships = [&](const Vector& position) -> Vector {
    return regions.responsibilities(position.transpose()).row(0);
  };

  // Each chain and each peak gets a warm-up.
  Matrix positions =
      dispersed_starts(posterior, peaks, std::max(chains, length(peaks)), seed.child(0), executor);
  const Target target = [&](const Vector& free, Vector& gradient) {
    return posterior.log_density(free, Scale::free, gradient, executor);
  };
  std::vector<PeakSampler> samplers;
  for (Index k = 0; k < positions.rows(); ++k) {
    const Index peak = k % length(peaks);
    const Membership membership = [&, peak](const Vector& at) { return memberships(at)[peak]; };
    samplers.emplace_back(target, sampling_axes(peaks[peak]), multimodal ? membership : nullptr);
  }
  Matrix centres = positions;
  executor.run(positions.rows(), kInfinity, [&](Index k) {
    Random random(seed.child(1).child(k));
    Vector position = positions.row(k);
    centres.row(k) = samplers[k].warm_up(position, settings, random, executor).colwise().mean();
    positions.row(k) = position;
  });
  Proposal jumps = peak_proposal(all_peaks, executor);
  for (Index k = 0; multimodal && k < centres.rows(); ++k)
    jumps.add(1 / static_cast<double>(centres.rows()), centres.row(k), samplers[k].axes());

  Matrix free(count, posterior.size());
  Indices divergences(chains);
  executor.run(chains, kInfinity, [&](Index chain) {
    Random random(seed.child(2).child(chain));
    Vector position = positions.row(chain);
    const Range rows = Range::share(count, chain, chains);
    for (Index i = 0; i < rows.size() * settings.thinning; ++i) {
      Index tuning = chain;
      if (multimodal) {
        Matrix points(1 + kJumps, posterior.size());
        points << position.transpose(), jumps.draw(kJumps, random);
        const Batch batch(posterior, jumps, std::move(points), executor);
        Position landed = batch.at(0);
        batch.advance({1, 1 + kJumps}, landed, random);
        position = landed.free;
        tuning = random.pick(memberships(position));
      }
      divergences[chain] += samplers[tuning].move(position, random).diverged ? 1 : 0;
      free.row(rows.begin + i / settings.thinning) = position;
    }
  });
  return {std::move(free), std::accumulate(divergences.begin(), divergences.end(), Index{0})};
}

}  // namespace occam
