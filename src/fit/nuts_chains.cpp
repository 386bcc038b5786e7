#include "fit/nuts_chains.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "fit/independence_sampler.h"
#include "fit/nuts.h"
#include "fit/peaks.h"

namespace occam {
namespace {

constexpr Index kJumpsPerPeak = 8;  // that are tried before each transition
constexpr Index kMostJumps = 64;

Index pick(ConstVectorRef chances, Random& random) {
  Index k = 0;
  for (double left = random.uniform(); k + 1 < chances.size() && left > chances[k]; ++k)
    left -= chances[k];
  return k;
}

}  // namespace

Proposal peak_regions(const std::vector<Mode>& peaks, const Executor& executor) {
  Proposal regions(executor);
  for (const Mode& peak : peaks) regions.add(1, peak.free, sampling_axes(peak));
  return regions;
}

Matrix dispersed_starts(const Posterior& posterior, const std::vector<Mode>& peaks, Index count,
                        Seed seed, const Executor& executor) {
  constexpr double kDispersion = 2;  // in standard deviations
  constexpr int kMostHalvings = 30;
  // Twice what a normal peak would fall, and some.
  const double most_fall = kDispersion * kDispersion * static_cast<double>(posterior.size()) + 20;
  Random random(seed);
  Matrix starts(count, posterior.size());
  for (Index k = 0; k < count; ++k) {
    const Mode& peak = peaks[k % length(peaks)];
    Vector move = kDispersion * sampling_axes(peak) * random.normals(posterior.size());
    Vector gradient;
    for (int halving = 0; halving < kMostHalvings; ++halving, move /= 2) {
      const double log_density =
          posterior.log_density(peak.free + move, Scale::free, gradient, executor);
      if (log_density > peak.log_density - most_fall) break;
    }
    starts.row(k) = peak.free + move;
  }
  return starts;
}

NutsDraws sample_by_nuts(const Posterior& posterior, const std::vector<Mode>& peaks, Index chains,
                         Index count, NutsSettings settings, Seed seed, const Executor& executor) {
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
  Proposal jumps(executor);
  for (Index k = 0; multimodal && k < centres.rows(); ++k)
    jumps.add(1, centres.row(k), samplers[k].axes());
  const Index tries = std::min(kJumpsPerPeak * length(peaks), kMostJumps);

  Matrix free(count, posterior.size());
  Indices divergences(chains);
  executor.run(chains, kInfinity, [&](Index chain) {
    Random random(seed.child(2).child(chain));
    Vector position = positions.row(chain);
    const Range rows = Range::share(count, chain, chains);
    for (Index i = 0; i < rows.size() * settings.thinning; ++i) {
      Index tuning = chain;
      if (multimodal) {
        Matrix points(1 + tries, posterior.size());
        points << position.transpose(), jumps.draw(tries, random);
        const Batch batch(posterior, jumps, std::move(points), executor);
        Position landed = batch.at(0);
        batch.advance({1, 1 + tries}, landed, random);
        position = landed.free;
        tuning = pick(memberships(position), random);
      }
      divergences[chain] += samplers[tuning].move(position, random) ? 1 : 0;
      free.row(rows.begin + i / settings.thinning) = position;
    }
  });
  return {std::move(free), std::accumulate(divergences.begin(), divergences.end(), Index{0})};
}

}  // namespace occam
