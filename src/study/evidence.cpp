#include "study/evidence.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>
#include <vector>

#include "fit/direct_sampler.h"
#include "fit/peak_mixture.h"
#include "fit/posterior_grid.h"
#include "model/collapsed.h"
#include "score/bridge.h"
#include "study/hierarchy_fit.h"

namespace occam {
namespace {

// The peaks' own approximations are better than what the draws can tell of many parameters, and
// worse for a skewed posterior. So they are moved to the `shaping` draws for as long as that suits
// `others`.
Proposal bridging_proposal(const std::vector<Mode>& peaks, const Matrix& shaping,
                           const Matrix& others, const Executor& executor) {
  constexpr int kMostMoves = 4;
  constexpr double kLeastGain = 0.02;  // in mean log density
  const Vector weights = Vector::Constant(shaping.rows(), 1 / static_cast<double>(shaping.rows()));
  // A peak on a cliff says little of the posterior's shape.
  const bool shaped =
      peaks.size() > 1 || (peaks.size() == 1 && peaks[0].status == ModeStatus::found);
  std::optional<Proposal> best(shaped ? peak_proposal(peaks, executor) : Proposal(executor));
  if (!shaped) best->add_fitted(1, shaping);
  double best_fit = best->log_densities(others).mean();
  for (int move = 0; move < kMostMoves; ++move) {
    Proposal moved = *best;
    moved.adapt(shaping, weights);
    const double fit = moved.log_densities(others).mean();
    if (!(fit > best_fit + kLeastGain)) break;
    best.emplace(std::move(moved));
    best_fit = fit;
  }
  return std::move(*best);
}

// Whether the mass runs on to where a parameter rounds to its bound, and is lost.
bool crowds_a_bound(const Prior& prior, const Matrix& draws) {
  constexpr double kMostShare = 0.01;
  for (Index j = 0; j < prior.size(); ++j) {
    for (const double bound : {prior[j].lower, prior[j].upper}) {
      if (std::isinf(bound)) continue;
      const double near = std::max(1e-12 * std::abs(bound), 1e-230);
      if (((draws.col(j).array() - bound).abs() < near).cast<double>().mean() > kMostShare)
        return true;
    }
  }
  return false;
}

}  // namespace

LogEstimate bridge_to_proposal(const Posterior& posterior, const Sample& sample, Seed seed,
                               const Executor& executor) {
  const auto [early, late, chains] = ChainHalves(sample.chains);
  const Matrix free = posterior.to_free(sample.draws);
  Matrix bridged = select_rows(free, late);
  const Proposal proposal =
      bridging_proposal(find_main_peaks(posterior, {posterior.to_free(sample.peaks), {}}, executor),
                        select_rows(free, early), bridged, executor);
  const auto log_ratios = [&](Matrix points) {
    return Batch(posterior, proposal, std::move(points), executor).log_ratios;
  };
  Random random(seed);
  const Bridge result =
      bridge(log_ratios(std::move(bridged)), log_ratios(proposal.draw(length(late), random)));
  return {result.log_ratio, result.error(chains)};
}

Evidence estimate_evidence(const Posterior& posterior, const Starts& starts, Sample sample,
                           Index count, Seed seed, const Executor& executor) {
  if (const std::optional<Collapsed> collapsed = Collapsed::make(posterior, executor)) {
    const Posterior marginal = collapsed->marginal();
    return estimate_evidence(marginal, leading_starts(starts, marginal.size()), {}, count, seed,
                             executor);
  }
  if (posterior.prior().joint().hierarchical) {
    sample = sample_posterior(posterior, starts, count, seed, executor);
    return {EvidenceMethod::bridge, sample.log_evidence, sample.converged};
  }
  if (DirectSampler::applies(posterior, executor)) {
    return {EvidenceMethod::closed_form,
            sample_posterior(posterior, starts, 0, seed, executor).log_evidence};
  }
  if (posterior.size() <= kMostGridParameters) {
    const std::vector<Mode> peaks = find_main_peaks(posterior, starts, executor);
    const std::optional<double> sum =
        peaks.size() == 1 ? integrate_on_grid(posterior, peaks.front(), executor) : std::nullopt;
    if (sum) return {EvidenceMethod::quadrature, {*sum, 0}};
  }
  if (sample.draws.size() == 0)
    sample = sample_posterior(posterior, starts, count, seed.child(0), executor);
  if (sample.draws.size() == 0) return {EvidenceMethod::bridge, {}, false};
  return {EvidenceMethod::bridge, bridge_to_proposal(posterior, sample, seed.child(1), executor),
          sample.converged && !crowds_a_bound(posterior.prior(), sample.draws)};
}

}  // namespace occam
