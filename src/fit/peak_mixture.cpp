#include "fit/peak_mixture.h"

#include "simd/blocks.h"

namespace occam {

Matrix sampling_axes(const Mode& peak) {
  if (peak.status == ModeStatus::found) return peak.axes;
  return peak.conditional_sds.cwiseMin(peak.free.cwiseAbs().cwiseMax(1.0)).asDiagonal();
}

Vector laplace_shares(const std::vector<Mode>& peaks) {
  Vector log_masses(length(peaks));
  for (Index k = 0; k < length(peaks); ++k) {
    const Mode& peak = peaks[k];
    log_masses[k] = peak.status == ModeStatus::found
                        ? peak.log_mass
                        : peak.log_density + sampling_axes(peak).diagonal().array().log().sum();
  }
  return simd::normalise_log_weights(log_masses);
}

Proposal peak_proposal(const std::vector<Mode>& peaks, const Executor& executor) {
  const Vector shares = laplace_shares(peaks).cwiseMax(Proposal::least_share(length(peaks)));
  Proposal proposal(executor);
  for (Index k = 0; k < length(peaks); ++k)
    proposal.add(shares[k], peaks[k].free, sampling_axes(peaks[k]));
  return proposal;
}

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
    starts.row(k) = peak.free;
    for (int halving = 0; halving < kMostHalvings; ++halving, move /= 2) {
      const double log_density =
          posterior.log_density(peak.free + move, Scale::free, gradient, executor);
      if (log_density > peak.log_density - most_fall) {
        starts.row(k) += move;
        break;
      }
    }
  }
  return starts;
}

}  // namespace occam
