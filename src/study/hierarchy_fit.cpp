#include "study/hierarchy_fit.h"

#include <array>
#include <cmath>
#include <utility>

#include "fit/hierarchy_chains.h"
#include "model/collapsed.h"
#include "score/bridge.h"
#include "study/evidence.h"

namespace occam {
namespace {

// A run that fails its diagnostics is made again with twice the warm-up and thinning, and if it
// diverged with shorter steps.
constexpr int kMostRuns = 3;
constexpr double kHopelessRhat = 1.1;  // of a second run
constexpr Index kFirstWarmup = 150;
constexpr std::array<double, kMostRuns> kAcceptances = {0.8, 0.95, 0.995};

// The first half of each chain shapes a normal proposal in the transport's coordinates, and the
// second is bridged to it.
LogEstimate bridge_hierarchy(const Posterior& posterior, const HierarchyChains& chains,
                             ConstMatrixRef draws, const Indices& lengths, Seed seed,
                             const Executor& executor) {
  const Target target = chains.transport().target();
  const auto point_at = [&](Index row) {
    return Point(target,
                 chains.transport().from_free(posterior.to_free(draws.row(row)).transpose()));
  };
  const ChainHalves halves(lengths);
  Matrix positions(length(halves.early), posterior.size());
  Matrix gradients = positions;
  executor.run(positions.rows(), kInfinity, [&](Index k) {
    const Point point = point_at(halves.early[k]);
    positions.row(k) = point.position;
    gradients.row(k) = point.gradient;
  });
  Vector centre = positions.colwise().mean();
  const Vector mean_gradient = gradients.colwise().mean();
  Metric metric = chains.metric();
  Random random(seed);
  metric.fit_points(std::move(positions), std::move(gradients), random, executor);
  // The gradient's true mean is 0, so it takes most of the noise out of the positions' mean.
  centre += metric.times(metric.transposed_times(mean_gradient));

  const double constant =
      metric.log_determinant() + 0.5 * static_cast<double>(posterior.size()) * std::log(2 * kPi);
  Vector at_draws(length(halves.late));
  Vector at_proposals(length(halves.late));
  executor.run(at_draws.size(), kInfinity, [&](Index k) {
    const Point drawn = point_at(halves.late[k]);
    at_draws[k] =
        drawn.log_density + constant + metric.solve(drawn.position - centre).squaredNorm() / 2;
    const Vector deviates = Random(seed.child(k)).normals(posterior.size());
    at_proposals[k] = Point(target, centre + metric.times(deviates)).log_density + constant +
                      deviates.squaredNorm() / 2;
  });
  const Bridge result = bridge(at_draws, at_proposals);
  return {result.log_ratio, result.error(halves.late_lengths)};
}

Sample sample_collapsed(const Collapsed& collapsed, const Starts& all_starts, bool with_evidence,
                        Seed seed, const Executor& executor, MatrixRef draws) {
  const Posterior marginal = collapsed.marginal();
  const Starts starts = leading_starts(all_starts, marginal.size());
  Sample sample = sample_posterior(marginal, starts, draws.rows(), seed.child(0), executor);
  if (sample.draws.size() == 0) return sample;
  if (with_evidence && sample.sampler == Sampler::nuts && !marginal.prior().joint().hierarchical)
    sample.log_evidence = bridge_to_proposal(marginal, sample, seed.child(1), executor);
  draws.leftCols(marginal.size()) = std::exchange(sample.draws, {});
  collapsed.draw_effects(draws, seed.child(2), executor);
  sample.collapsed = true;
  return sample;
}

Sample sample_by_transport(const Posterior& posterior, const Starts& starts, bool with_evidence,
                           Seed seed, const Executor& executor, MatrixRef draws) {
  Sample sample;
  HierarchyChains chains(posterior, seed.child(0), executor);
  if (!chains.start(starts.given, kChains)) return sample;
  sample.sampler = Sampler::nuts;
  // Too few draws can't show that the chains have mixed, so more are made and thinned.
  const Index spare = divide_up(kLeastDraws, draws.rows());
  Matrix more(spare > 1 ? spare * draws.rows() : 0, draws.cols());
  MatrixRef made = spare > 1 ? MatrixRef(more) : draws;
  for (Index run = 0, diverged = 0; run < kMostRuns; ++run) {
    chains.warm_up(kFirstWarmup << run, kAcceptances[diverged]);
    sample.divergences = chains.sample(Index{1} << run, made);
    diverged += sample.divergences > 0 ? 1 : 0;
    if (!made.allFinite()) return {};
    diagnose_draws(made, sample, executor);
    sample.converged = has_converged(sample, posterior.prior().globals());
    if (sample.converged || (run > 0 && (sample.diagnostics.rhat.array() > kHopelessRhat).any()))
      break;
  }
  if (with_evidence)
    sample.log_evidence =
        bridge_hierarchy(posterior, chains, made, sample.chains, seed.child(1), executor);
  if (spare > 1) {
    for (Index row = 0; row < draws.rows(); ++row) draws.row(row) = more.row(row * spare);
    diagnose_draws(draws, sample, executor);
  }
  return sample;
}

}  // namespace

Starts leading_starts(const Starts& starts, Index count) {
  return {starts.given.leftCols(count), starts.scattered.leftCols(count)};
}

Sample sample_hierarchy(const Posterior& posterior, const Starts& starts, bool with_evidence,
                        Seed seed, const Executor& executor, MatrixRef draws) {
  const std::optional<Collapsed> collapsed = Collapsed::make(posterior, executor);
  Sample sample =
      collapsed ? sample_collapsed(*collapsed, starts, with_evidence, seed, executor, draws)
                : sample_by_transport(posterior, starts, with_evidence, seed, executor, draws);
  if (sample.sampler == Sampler::none) return sample;
  sample.peaks = draws.colwise().mean();
  sample.peak_shares = Vector::Ones(1);
  return sample;
}

}  // namespace occam
