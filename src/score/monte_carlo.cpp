#include "score/monte_carlo.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "score/pointwise.h"
#include "simd/kernels.h"

namespace occam {
namespace {

// Longer chains are first averaged in batches. That leaves the error of their mean as it is, and
// bounds the work when the autocorrelation never dies out.
constexpr Index kLongestChain = 10000;

std::vector<Vector> centred_batches(ConstVectorRef values, const Indices& lengths, double mean) {
  const Index batch = divide_up(*std::max_element(lengths.begin(), lengths.end()), kLongestChain);
  std::vector<Vector> chains;
  Index first = 0;
  for (const Index size : lengths) {
    Vector& chain = chains.emplace_back(size / batch);
    for (Index i = 0; i < chain.size(); ++i) {
      const Index at = first + i * batch;
      chain[i] = (batch == 1 ? values[at] : values.segment(at, batch).mean()) - mean;
    }
    first += size;
  }
  return chains;
}

double lagged_products(const std::vector<Vector>& chains, Index lag) {
  double sum = 0;
  for (const Vector& chain : chains) {
    if (lag >= chain.size()) continue;
    sum += simd::kernels().dot(chain.data(), chain.data() + lag, chain.size() - lag);
  }
  return sum;
}

}  // namespace

MonteCarloMean monte_carlo_mean(ConstVectorRef values, const Indices& chain_lengths) {
  const auto draws = static_cast<double>(values.size());
  const double mean = values.mean();
  const double variance = sum_of_squares(values, mean) / (draws - 1);
  if (!(variance > 0)) return {mean, variance, draws};

  const std::vector<Vector> chains = centred_batches(values, chain_lengths, mean);
  double count = 0;
  for (const Vector& chain : chains) count += static_cast<double>(chain.size());
  const double squares = lagged_products(chains, 0);
  double sum = -squares;
  double ceiling = kInfinity;
  for (Index lag = 0;; lag += 2) {
    const double pair = lagged_products(chains, lag) + lagged_products(chains, lag + 1);
    if (!(pair > 0)) break;
    ceiling = std::min(ceiling, pair);
    sum += 2 * ceiling;
  }
  // Antithetic draws can beat independent ones, but a short run cannot show by how much.
  sum = std::max(sum, squares / std::max(1.0, std::log10(count)));
  const double error_squared = sum / (count * (count - 1));
  return {mean, std::sqrt(error_squared), variance / error_squared};
}

double monte_carlo_error(ConstVectorRef values, const Indices& chain_lengths) {
  constexpr double kMostRelativeError = 0.25;
  // The relative variance of the summed autocorrelations, times the effective draws.
  constexpr double kAutocorrelationNoise = 8;
  const MonteCarloMean estimate = monte_carlo_mean(values, chain_lengths);
  if (!(estimate.error > 0)) return estimate.error;
  const auto squares = (values.array() - estimate.mean).square();
  const double kurtosis = squares.square().mean() / std::pow(squares.mean(), 2);
  const double relative_error =
      std::sqrt((kurtosis - 1 + kAutocorrelationNoise) / estimate.effective_draws) / 2;
  return relative_error < kMostRelativeError ? estimate.error : kNaN;
}

}  // namespace occam
