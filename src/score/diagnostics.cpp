#include "score/diagnostics.h"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "distributions/special.h"
#include "score/pointwise.h"
#include "simd/kernels.h"

namespace occam {
namespace {

// Values, each with its position.
using Ranked = std::vector<std::pair<double, Index>>;

// The first and last `half` draws of each chain, as columns.
Matrix split_chains(ConstVectorRef values, const Indices& chain_lengths, Index half) {
  Matrix halves(half, 2 * length(chain_lengths));
  Index first = 0;
  for (Index k = 0; k < length(chain_lengths); first += chain_lengths[k++]) {
    halves.col(2 * k) = values.segment(first, half);
    halves.col(2 * k + 1) = values.segment(first + chain_lengths[k] - half, half);
  }
  return halves;
}

// Blom's score for each rank in steps of a half, since ties share their mean rank.
Vector blom_scores(Index count) {
  Vector scores(2 * count - 1);
  for (Index k = 0; k < count; ++k) {
    const double rank = 1 + static_cast<double>(k) / 2;
    scores[k] = normal_quantile((rank - 0.375) / (static_cast<double>(count) + 0.25));
    scores[2 * count - 2 - k] = -scores[k];
  }
  return scores;
}

Matrix normal_scores(const Ranked& sorted, const Vector& blom, Index half) {
  Matrix scores(half, length(sorted) / half);
  for (Index first = 0, end = 0; first < length(sorted); first = end) {
    while (end < length(sorted) && sorted[end].first == sorted[first].first) ++end;
    for (Index i = first; i < end; ++i) scores(sorted[i].second) = blom[first + end - 1];
  }
  return scores;
}

// The distances from `centre`, still in order.
Ranked fold(Ranked sorted, double centre) {
  const auto middle = std::lower_bound(sorted.begin(), sorted.end(), std::pair(centre, Index{0}));
  for (auto& entry : sorted) entry.first = std::abs(entry.first - centre);
  std::reverse(sorted.begin(), middle);
  std::inplace_merge(sorted.begin(), middle, sorted.end(),
                     [](const auto& a, const auto& b) { return a.first < b.first; });
  return sorted;
}

class Chains {
 public:
  explicit Chains(Matrix columns)
      : centred_(std::move(columns)), size_(static_cast<double>(centred_.rows())) {
    const Vector means = centred_.colwise().mean();
    centred_.rowwise() -= means.transpose();
    const double variance = autocovariance(0);
    within_ = variance * size_ / (size_ - 1);
    total_ = variance + sum_of_squares(means, means.mean()) / static_cast<double>(means.size() - 1);
  }

  double rhat() const { return std::sqrt(total_ / within_); }

  // Geyer's (1992) initial monotone sequence.
  double effective_size(const Executor& executor) const {
    if (centred_.rows() < 3 || !(total_ > 0)) return kNaN;
    double sum = 0;
    double ceiling = kInfinity;
    double even = 1;
    double pair = even + autocorrelation(1);
    Index lag = 0;
    while (lag < centred_.rows() - 5 && pair > 0) {
      if (lag % 64 == 0) executor.checkpoint();
      ceiling = std::min(ceiling, pair);
      sum += ceiling;
      lag += 2;
      even = autocorrelation(lag);
      pair = even + autocorrelation(lag + 1);
    }
    const double last = pair >= 0 ? even : std::max(even, 0.0);
    const auto draws = static_cast<double>(centred_.size());
    return draws / std::max(2 * (lag > 0 ? sum : 1) + last - 1, 1 / std::log10(draws));
  }

 private:
  double autocovariance(Index lag) const {
    double sum = 0;
    for (Index k = 0; k < centred_.cols(); ++k) {
      const double* const chain = centred_.col(k).data();
      sum += simd::kernels().dot(chain, chain + lag, centred_.rows() - lag);
    }
    return sum / static_cast<double>(centred_.size());
  }
  double autocorrelation(Index lag) const { return 1 - (within_ - autocovariance(lag)) / total_; }

  Matrix centred_;
  double size_;
  double within_;  // the variance within a chain
  double total_;   // with that between them
};

double larger(double a, double b) { return std::isnan(b) ? b : std::max(a, b); }

}  // namespace

Diagnostics diagnose(ConstMatrixRef draws, const Indices& chain_lengths, const Executor& executor) {
  const Vector unknown = Vector::Constant(draws.cols(), kNaN);
  Diagnostics result{unknown, unknown, unknown};
  const Index half = *std::min_element(chain_lengths.begin(), chain_lengths.end()) / 2;
  if (half < 2) return result;
  const Vector blom = blom_scores(2 * half * length(chain_lengths));

  executor.run(draws.cols(), 300 * static_cast<double>(draws.size()), [&](Index j) {
    Vector values = draws.col(j);
    if (!values.allFinite()) return;
    const Matrix halves = split_chains(values, chain_lengths, half);
    Ranked sorted(halves.size());
    for (Index i = 0; i < halves.size(); ++i) sorted[i] = {halves(i), i};
    std::sort(sorted.begin(), sorted.end(),
              [](const auto& a, const auto& b) { return a.first < b.first; });

    const Chains location(normal_scores(sorted, blom, half));
    const Chains spread(normal_scores(fold(sorted, quantile(values, 0.5)), blom, half));
    result.rhat[j] = larger(location.rhat(), spread.rhat());
    result.bulk_ess[j] = location.effective_size(executor);
    const auto tail = [&](double probability) {
      const Chains below((halves.array() <= quantile(values, probability)).cast<double>());
      return below.effective_size(executor);
    };
    result.tail_ess[j] = -larger(-tail(0.05), -tail(0.95));
  });
  return result;
}

}  // namespace occam
