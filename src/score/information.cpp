#include "score/information.h"

#include <algorithm>
#include <cmath>

#include "simd/blocks.h"

namespace occam {
namespace {

// A block of the distributions, from row `first` of `count`.
class Distributions {
 public:
  Distributions(const ConstMatrixRef& values, Index first, Index count)
      : values_(values), first_(first), sums_(Block::Zero(std::min(kBlockRows, count - first))) {
    for (Index j = 0; j < values.cols(); ++j) sums_ += given(j);
  }

  Index size() const { return sums_.size(); }
  const Block& sums() const { return sums_; }
  Block given(Index event) const {
    if (values_.rows() == 1) return Block::Constant(size(), values_(0, event));
    return values_.col(event).segment(first_, size());
  }
  Block chances(Index event) const { return given(event) / sums_; }

 private:
  const ConstMatrixRef& values_;
  Index first_;
  Block sums_;
};

}  // namespace

std::optional<Index> first_improper_row(ConstMatrixRef p) {
  for (Index first = 0; first < p.rows(); first += kBlockRows) {
    const Distributions rows(p, first, p.rows());
    Block least = rows.given(0);
    for (Index j = 1; j < p.cols(); ++j) least = least.min(rows.given(j));
    for (Index i = 0; i < rows.size(); ++i) {
      if (least[i] < 0 || !(std::abs(rows.sums()[i] - 1) <= 1e-6)) return first + i;
    }
  }
  return std::nullopt;
}

Vector expected_surprise(ConstMatrixRef p, ConstMatrixRef q, bool relative,
                         const Executor& executor) {
  Vector result(std::max(p.rows(), q.rows()));
  const double work = 20 * static_cast<double>(result.size() * p.cols());
  executor.run(divide_up(result.size(), kBlockRows), work, [&](Index block) {
    const Distributions truth(p, block * kBlockRows, result.size());
    const Distributions model(q, block * kBlockRows, result.size());
    Block sums = Block::Zero(truth.size());
    for (Index j = 0; j < p.cols(); ++j) {
      const Block chances = truth.chances(j);
      const Block own = relative ? simd::log(chances) : Block::Zero(truth.size());
      const Block other = simd::log(model.chances(j));
      for (Index i = 0; i < sums.size(); ++i)
        sums[i] += expected_log_ratio(chances[i], own[i], other[i]);
    }
    result.segment(block * kBlockRows, sums.size()) = sums;
  });
  return result;
}

ForecastSums sum_forecasts(ConstMatrixRef p, const Indices& outcomes) {
  ForecastSums sums;
  for (Index first = 0; first < length(outcomes); first += kBlockRows) {
    const Distributions rows(p, first, length(outcomes));
    Block hits(rows.size());
    for (Index i = 0; i < rows.size(); ++i) {
      hits[i] = p(p.rows() == 1 ? 0 : first + i, outcomes[first + i]) / rows.sums()[i];
    }
    Block squares = Block::Zero(rows.size());
    for (Index j = 0; j < p.cols(); ++j) squares += rows.given(j).square();
    sums.hits += simd::sum(hits);
    sums.log_score += simd::sum(simd::log(hits));
    sums.squared_error += simd::sum(squares / rows.sums().square() - 2 * hits + 1);
  }
  return sums;
}

}  // namespace occam
