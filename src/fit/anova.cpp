#include "fit/anova.h"

#include <algorithm>

#include "linalg/least_squares.h"
#include "linalg/products.h"
#include "linalg/streaming_qr.h"
#include "linalg/triangle.h"

namespace occam {
namespace {

class Stratum {
 public:
  // `scores` has a row for each subject, and `columns` a row for each profile.
  Stratum(ConstMatrixRef scores, const Codes& profiles, ConstMatrixRef columns,
          const Executor& executor);

  // The first column that the ones before it explain, if any.
  std::optional<Index> aliased_column() const;

  double error_squares() const { return error_.trace(); }
  // Of Greenhouse and Geisser: 1 under sphericity, and at least 1 / (number of scores).
  double epsilon() const;

  // What the `effect` columns explain beyond the `given` ones.
  double effect_squares(const Indices& effect, const Indices& given) const;

 private:
  const Executor& executor_;
  Index profiles_;
  Index cols_;
  Matrix triangle_;  // of the columns beside the profiles' mean scores, weighted by their sizes
  Matrix error_;     // the residuals' sums of squares and products
};

Stratum::Stratum(ConstMatrixRef scores, const Codes& profiles, ConstMatrixRef columns,
                 const Executor& executor)
    : executor_(executor), profiles_(columns.rows()), cols_(columns.cols()) {
  const Index width = scores.cols();
  const GroupMeans groups = group_means(scores, profiles, profiles_);
  StreamingQr between(cols_ + width, executor);
  for (Index first = 0; first < profiles_; first += kBlockRows) {
    executor.checkpoint();
    const Index count = std::min(kBlockRows, profiles_ - first);
    Matrix rows(count, cols_ + width);
    rows << columns.middleRows(first, count), groups.means.middleRows(first, count);
    between.absorb(groups.counts.segment(first, count).cwiseSqrt().asDiagonal() * rows);
  }
  triangle_ = between.triangle();

  // The error is what the columns leave of the means, and the subjects' variation about those.
  StreamingQr error(width, executor);
  error.absorb(triangle_.bottomRightCorner(width, width));
  for (Index first = 0; first < scores.rows(); first += kBlockRows) {
    executor.checkpoint();
    Matrix rows = scores.middleRows(first, std::min(kBlockRows, scores.rows() - first));
    for (Index j = 0; j < width; ++j) {
      for (Index i = 0; i < rows.rows(); ++i)
        rows(i, j) -= groups.means(profiles[first + i] - 1, j);
    }
    error.absorb(rows);
  }
  error_ = outer_square(error.triangle().transpose(), executor);
}

std::optional<Index> Stratum::aliased_column() const {
  const Centre none{Vector::Zero(cols_), 0};
  const Indices kept = solve_least_squares(triangle_.topLeftCorner(cols_ + 1, cols_ + 1), none,
                                           profiles_, 1, executor_)
                           .solution.kept;
  for (Index j = 0; j < cols_; ++j) {
    if (j == length(kept) || kept[j] != j) return j;
  }
  return std::nullopt;
}

double Stratum::epsilon() const {
  return 1 / (static_cast<double>(error_.cols()) * (error_ / error_.trace()).squaredNorm());
}

// With the effect's columns just before the scores, its sum of squares stands in the triangle and
// is not the difference of two larger ones.
double Stratum::effect_squares(const Indices& effect, const Indices& given) const {
  const Index width = error_.cols();
  Matrix reordered(cols_, length(given) + length(effect) + width);
  Index next = 0;
  for (const Index j : given) reordered.col(next++) = triangle_.col(j).head(cols_);
  for (const Index j : effect) reordered.col(next++) = triangle_.col(j).head(cols_);
  reordered.rightCols(width) = triangle_.topRightCorner(cols_, width);
  return triangle_of(reordered, executor_)
      .block(length(given), next, length(effect), width)
      .squaredNorm();
}

StratumSquares test_effects(const Stratum& stratum, const std::vector<EffectTest>& tests) {
  if (const auto aliased = stratum.aliased_column()) return {aliased, {}};
  Vector effects(length(tests));
  for (Index k = 0; k < length(tests); ++k) {
    effects[k] = stratum.effect_squares(tests[k].effect, tests[k].given);
  }
  return {std::nullopt, effects, stratum.error_squares(), stratum.epsilon()};
}

}  // namespace

std::vector<StratumSquares> analyse_strata(Matrix cells, const Indices& levels,
                                           const Codes& profiles, ConstMatrixRef columns,
                                           const std::vector<StratumPlan>& plans,
                                           const Executor& executor) {
  to_contrast_scores(cells, levels);
  std::vector<StratumSquares> results;
  results.reserve(plans.size());
  for (const StratumPlan& plan : plans) {
    const Stratum stratum(select_columns(cells, stratum_columns(levels, plan.factors)), profiles,
                          select_columns(columns, plan.columns), executor);
    results.push_back(test_effects(stratum, plan.tests));
  }
  return results;
}

}  // namespace occam
