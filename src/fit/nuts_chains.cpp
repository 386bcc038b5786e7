#include "fit/nuts_chains.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "fit/independence_sampler.h"
#include "fit/nuts.h"
#include "fit/peak_mixture.h"

namespace occam {
namespace {

constexpr Index kMostTunings = 8;  // lower peaks borrow the tuning of the nearest
constexpr Index kJumps = 32;       // that are tried before each transition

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
  std::vector<Nuts> samplers;
  for (Index k = 0; k < positions.rows(); ++k) {
    const Index peak = k % length(peaks);
    const Membership membership = [&, peak](const Vector& at) { return memberships(at)[peak]; };
    samplers.emplace_back(posterior, sampling_axes(peaks[peak]), multimodal ? membership : nullptr,
                          executor);
  }
  Matrix centres = positions;
  executor.run(positions.rows(), kInfinity, [&](Index k) {
    Random random(seed.child(1).child(k));
    Vector position = positions.row(k);
    centres.row(k) = samplers[k]
                         .warm_up(position, settings.warmup, settings.target_acceptance, random)
                         .colwise()
                         .mean();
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
      divergences[chain] += samplers[tuning].move(position, random) ? 1 : 0;
      free.row(rows.begin + i / settings.thinning) = position;
    }
  });
  return {std::move(free), std::accumulate(divergences.begin(), divergences.end(), Index{0})};
}

}  // namespace occam
