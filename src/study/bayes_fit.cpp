#include "study/bayes_fit.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>
#include <utility>
#include <vector>

#include "fit/direct_sampler.h"
#include "fit/nuts_chains.h"
#include "fit/peak_mixture.h"
#include "study/hierarchy_fit.h"

namespace occam {
namespace {

constexpr double kMostRhat = 1.01;
// Among thousands of effects, some exceed that by chance.
constexpr double kMostEffectRhat = 1.02;
constexpr double kLeastBulkShare = 0.2;
constexpr double kLeastTailShare = 0.1;
// A peak with less of the mass than this, by Laplace's approximation, is not sampled.
constexpr double kNegligibleShare = 1e-6;
// Of the proposals, for one as wide as the scattered starts. It finds plateaus that have no peak.
constexpr double kDefensiveShare = 0.03;
constexpr int kMostSearches = 3;
constexpr double kClearlyDenser = 0.1;  // in log density
constexpr NutsSettings kUsualNuts{500, 1, 0.9};
constexpr NutsSettings kCarefulNuts{1000, 3, 0.99};

Indices equal_chains(Index count) {
  Indices lengths;
  for (Index k = 0; k < kChains; ++k) {
    if (const Index size = Range::share(count, k, kChains).size(); size > 0)
      lengths.push_back(size);
  }
  return lengths;
}

void set_draws(Matrix draws, Sample& sample, const Executor& executor) {
  sample.draws = std::move(draws);
  diagnose_draws(sample.draws, sample, executor);
}

// The highest is always kept.
Indices peaks_to_sample(const Vector& shares) {
  Indices kept{0};
  for (Index k = 1; k < shares.size(); ++k) {
    if (shares[k] > kNegligibleShare) kept.push_back(k);
  }
  return kept;
}

std::vector<Mode> select_peaks(const std::vector<Mode>& peaks, const Indices& kept) {
  std::vector<Mode> selected;
  for (const Index k : kept) selected.push_back(peaks[k]);
  return selected;
}

std::optional<IndependenceDraws> propose_near(const Posterior& posterior,
                                              const std::vector<Mode>& peaks,
                                              const Matrix& scattered, Index count, Seed seed,
                                              const Executor& executor) {
  Proposal proposal = peak_proposal(peaks, executor);
  if (scattered.rows() > 2 * scattered.cols())
    proposal.add_fitted(kDefensiveShare, scattered, true);
  return sample_by_proposals(posterior, std::move(proposal),
                             dispersed_starts(posterior, peaks, kChains, seed.child(0), executor),
                             scattered.rows() == 0, count, seed.child(1), executor);
}

void run_markov_chains(const Posterior& posterior, const std::vector<Mode>& peaks,
                       const Matrix& scattered, Index count, Seed seed, const Executor& executor,
                       Sample& sample) {
  const auto passes = [&](Matrix free) {
    set_draws(posterior.to_own(std::move(free)), sample, executor);
    return sample.converged = has_converged(sample, posterior.size());
  };
  sample.sampler = Sampler::proposals;
  auto proposed = propose_near(posterior, peaks, scattered, count, seed.child(0), executor);
  if (proposed && passes(std::move(proposed->free))) {
    sample.log_evidence = proposed->log_evidence;
    return;
  }
  sample.sampler = Sampler::nuts;
  Index attempt = 0;
  for (const NutsSettings settings : {kUsualNuts, kCarefulNuts}) {
    NutsDraws run =
        sample_by_nuts(posterior, peaks, kChains, count, settings, seed.child(++attempt), executor);
    sample.divergences = run.divergences;
    if (passes(std::move(run.free))) return;
  }
}

// The share of the draws that is nearest to each peak.
Vector visited_shares(const std::vector<Mode>& peaks, const Matrix& free,
                      const Executor& executor) {
  const Matrix memberships = peak_regions(peaks, executor).responsibilities(free);
  Vector counts = Vector::Zero(length(peaks));
  for (Index i = 0; i < free.rows(); ++i) {
    Index nearest = 0;
    memberships.row(i).maxCoeff(&nearest);
    ++counts[nearest];
  }
  return counts / counts.sum();
}

Sample sample_peaks(const Posterior& posterior, const std::vector<Mode>& peaks,
                    const Matrix& scattered, Index count, Seed seed, const Executor& executor) {
  Sample sample;
  sample.peaks.resize(length(peaks), posterior.size());
  for (Index k = 0; k < length(peaks); ++k)
    sample.peaks.row(k) = posterior.to_own(peaks[k].free.transpose());
  if (peaks.front().conditional_sds.size() == 0) return sample;
  sample.peak_shares = laplace_shares(peaks);
  sample.improper = unbounded_parameters(posterior, peaks.front(), executor);
  if (!sample.improper.empty() || count == 0) return sample;

  const Indices kept = peaks_to_sample(sample.peak_shares);
  const std::vector<Mode> sampled = select_peaks(peaks, kept);
  const Index thinning = divide_up(kLeastDraws, count);
  run_markov_chains(posterior, sampled, scattered, count * thinning, seed, executor, sample);
  if (length(kept) > 1) {
    const Vector visited = visited_shares(sampled, posterior.to_free(sample.draws), executor);
    const double one_draw = 1 / static_cast<double>(sample.draws.rows());
    for (Index k = 0; k < length(kept); ++k) {
      double& share = sample.peak_shares[kept[k]];
      share = visited[k] > 0 ? visited[k] : std::min(share, one_draw);
    }
  }
  if (thinning > 1) {
    Indices rows = Range{0, count}.indices();
    for (Index& row : rows) row *= thinning;
    set_draws(select_rows(sample.draws, rows), sample, executor);
  }
  return sample;
}

Sample sample_directly(const DirectSampler& direct, Index count, Seed seed) {
  Sample sample;
  sample.improper = direct.improper();
  if (!sample.improper.empty()) return sample;
  std::tie(sample.peaks, sample.peak_shares) = direct.peaks();
  sample.collapsed_mode = direct.collapsed_mode();
  sample.log_evidence = {direct.log_evidence(), 0};
  sample.converged = true;
  if (count == 0) return sample;
  sample.sampler = Sampler::direct;
  sample.draws = direct.draw(count, seed);
  sample.chains = {count};
  return sample;
}

}  // namespace

void diagnose_draws(ConstMatrixRef draws, Sample& sample, const Executor& executor) {
  sample.chains = equal_chains(draws.rows());
  sample.diagnostics = diagnose(draws, sample.chains, executor);
}

bool has_converged(const Sample& sample, Index globals) {
  const auto count =
      static_cast<double>(std::accumulate(sample.chains.begin(), sample.chains.end(), Index{0}));
  const auto& [rhat, bulk_ess, tail_ess] = sample.diagnostics;
  const double bulk_share = globals < rhat.size() ? kLeastTailShare : kLeastBulkShare;
  // Rounding can pile a twentieth of the draws on a bound, which leaves that tail no ESS.
  return (rhat.head(globals).array() < kMostRhat).all() && (rhat.array() < kMostEffectRhat).all() &&
         (bulk_ess.array() > bulk_share * count).all() &&
         !(tail_ess.array() < kLeastTailShare * count).any() && sample.divergences == 0;
}

Sample sample_posterior(const Posterior& posterior, const Starts& starts, Index count, Seed seed,
                        const Executor& executor) {
  if (posterior.prior().joint().hierarchical) {
    Matrix draws(count, posterior.size());
    Sample sample = sample_hierarchy(posterior, starts, true, seed, executor, draws);
    if (sample.sampler != Sampler::none) sample.draws = std::move(draws);
    return sample;
  }
  if (const auto direct =
          DirectSampler::make(posterior, posterior.to_own(starts.given).row(0), executor)) {
    return sample_directly(*direct, count, seed);
  }
  Starts next = starts;
  for (int round = 1;; ++round) {
    const auto [peaks, complete] = find_peaks(posterior, Scale::free, next, executor);
    Sample sample =
        sample_peaks(posterior, peaks, starts.scattered, count, seed.child(round), executor);
    sample.has_all_peaks = complete;
    sample.converged = sample.converged && complete;
    if (sample.sampler != Sampler::nuts || round == kMostSearches) return sample;
    // A draw that is denser than the highest peak shows one that the search missed.
    const Matrix free = posterior.to_free(sample.draws);
    Index densest = 0;
    const double log_density =
        posterior.log_densities(free, Scale::free, executor).maxCoeff(&densest);
    if (!(log_density > peaks.front().log_density + kClearlyDenser)) return sample;
    next.given.resize(sample.peaks.rows() + 1, posterior.size());
    next.given << free.row(densest), posterior.to_free(sample.peaks);
  }
}

std::vector<Mode> find_main_peaks(const Posterior& posterior, const Starts& starts,
                                  const Executor& executor) {
  const std::vector<Mode> peaks = find_peaks(posterior, Scale::free, starts, executor).modes;
  if (peaks.front().conditional_sds.size() == 0) return {};
  return select_peaks(peaks, peaks_to_sample(laplace_shares(peaks)));
}

Matrix run_sampler(const Posterior& posterior, const Starts& starts, Sampler sampler, Index count,
                   Seed seed, const Executor& executor) {
  const std::vector<Mode> peaks = find_main_peaks(posterior, starts, executor);
  if (peaks.empty()) return {};
  return posterior.to_own(
      sampler == Sampler::nuts
          ? sample_by_nuts(posterior, peaks, kChains, count, kUsualNuts, seed, executor).free
          : propose_near(posterior, peaks, starts.scattered, count, seed, executor).value().free);
}

BayesFit fit_bayes(const Posterior& posterior, const Starts& starts, bool quadratic, Index count,
                   Seed seed, const Executor& executor) {
  BayesFit fit{sample_posterior(posterior, starts, quadratic ? 0 : count, seed, executor), {}, {}};
  const Matrix& peaks = fit.sample.peaks;
  const Starts from{peaks.rows() > 0 ? posterior.to_free(peaks) : starts.given, {}};
  fit.mode = fit.sample.collapsed_mode
                 ? *fit.sample.collapsed_mode
                 : find_peaks(posterior, Scale::own, from, executor).modes.front();
  if (quadratic && fit.mode.status == ModeStatus::found) {
    fit.quadratic = draw_quadratic(posterior, fit.mode, count, seed, executor);
  }
  return fit;
}

}  // namespace occam
