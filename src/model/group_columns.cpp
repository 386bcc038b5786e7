#include "model/group_columns.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "linalg/streaming_qr.h"

namespace occam {
namespace {

struct LossAndScore {
  double loss;
  Vector by_coefficient;
  Vector by_parameter;

  void merge(const LossAndScore& other) {
    loss += other.loss;
    by_coefficient += other.by_coefficient;
    by_parameter += other.by_parameter;
  }
};

// Calls visit(position in the block, parameter, value) for each row and each of its effects.
template <class Visit>
void for_each_effect(const std::vector<GroupColumns>& effects, Range rows, const Visit& visit) {
  for (const auto& [places, codes, values] : effects) {
    for (Index j = 0; j < places.width; ++j) {
      const double* column = values.col(j).data() + rows.begin;
      const Index before = places.of(-1, j);
      for (Index i = 0; i < rows.size(); ++i) visit(i, before + codes[rows.begin + i], column[i]);
    }
  }
}

// The outer factor's level for each of the inner one's, if there is just one.
std::optional<std::vector<int>> outer_codes(const GroupColumns& inner, const GroupColumns& outer) {
  std::vector<int> codes(inner.places.levels);
  for (Index row = 0; row < inner.values.rows(); ++row) {
    int& code = codes[inner.codes[row] - 1];
    if (code != 0 && code != outer.codes[row]) return std::nullopt;
    code = outer.codes[row];
  }
  std::replace(codes.begin(), codes.end(), 0, 1);  // levels with no rows
  return codes;
}

// Givens rotations take a row's first columns into its level's rows of a triangle, which are the
// columns of `tops`.
void rotate_into(MatrixRef tops, VectorRef row) {
  for (Index j = 0; j < tops.cols(); ++j) {
    if (row[j] == 0) continue;
    const double norm = std::hypot(tops(j, j), row[j]);
    simd::kernels().rotate(tops(j, j) / norm, row[j] / norm, row.size() - j, &tops(j, j), &row[j]);
  }
}

}  // namespace

Expansion expand_with_effects(const LinearModel& model, const LinearLayout& layout,
                              const Vector& theta, const Executor& executor) {
  const Family& family = model.family();
  const Vector beta = select_elements(theta, layout.coefficients);
  const LossAndScore zero{0, Vector::Zero(model.cols()), Vector::Zero(theta.size())};
  const auto add = [&](LossAndScore& sums, const Rows& rows) {
    Block eta = rows.predictor(beta);
    for_each_effect(layout.effects, rows.range,
                    [&](Index i, Index effect, double value) { eta[i] += value * theta[effect]; });
    sums.loss += simd::sum(family.loss(rows.outcomes, eta));
    const Block score = family.derivatives(rows.outcomes, eta, Information::expected).score;
    simd::kernels().add_column_dots(rows.x, score.data(), sums.by_coefficient.data());
    for_each_effect(layout.effects, rows.range, [&](Index i, Index effect, double value) {
      sums.by_parameter[effect] += value * score[i];
    });
  };
  LossAndScore sums = model.reduce(executor, linear_work(model), zero, add);
  for (Index j = 0; j < model.cols(); ++j)
    sums.by_parameter[layout.coefficients[j]] += sums.by_coefficient[j];
  return {sums.loss, std::move(sums.by_parameter), {}, Information::expected};
}

void add_effect_draws(const std::vector<GroupColumns>& effects, Index row, ConstMatrixRef draws,
                      double* predictors) {
  for_each_effect(effects, {row, row + 1}, [&](Index, Index effect, double value) {
    simd::kernels().add_scaled(draws.col(effect).data(), value, draws.rows(), predictors);
  });
}

std::optional<GroupSums> reduce_groups(const LinearModel& model, const LinearLayout& layout,
                                       const Executor& executor) {
  constexpr double kSpannedShare = 1e-10;  // of a column's length
  const GroupColumns& inner = *std::max_element(
      layout.effects.begin(), layout.effects.end(),
      [](const GroupColumns& a, const GroupColumns& b) { return a.places.first < b.places.first; });
  const Index width = inner.places.width;
  GroupSums sums{{layout, {}, 0, 0}, inner.places, {}, {}, {}};
  std::vector<const GroupColumns*> factors{&inner};
  Index grouped = width;
  for (const GroupColumns& other : layout.effects) {
    if (&other == &inner) continue;
    std::optional<std::vector<int>> codes = outer_codes(inner, other);
    if (!codes || other.places.first == inner.places.first) return std::nullopt;
    sums.outer.push_back({other.places, std::move(*codes)});
    factors.push_back(&other);
    grouped += other.places.width;
  }

  const Index columns = grouped + model.cols() + 1;
  Matrix tops = Matrix::Zero(columns, inner.places.size());
  Vector unspanned = Vector::Zero(grouped);
  StreamingQr rest(model.cols() + 1, executor);
  RowReader reader(model);
  for (Index block = 0; block < model.blocks(); ++block) {
    executor.checkpoint();
    const Rows& rows = reader.read_block(block);
    Matrix left = Matrix::Zero(columns, rows.range.size());
    for (Index i = 0; i < left.cols(); ++i) {
      if (rows.outcomes.weight[i] == 0) continue;
      auto row = left.col(i);
      Index j = 0;
      for (const GroupColumns* factor : factors) {
        for (Index k = 0; k < factor->places.width; ++k)
          row[j++] = factor->values(rows.range.begin + i, k);
      }
      for (Index k = 0; k < model.cols(); ++k) row[j++] = rows.x.col(k)[i];
      row[j] = rows.outcomes.y[i] - (rows.offset.size() > 0 ? rows.offset[i] : 0);
      row *= std::sqrt(rows.outcomes.weight[i]);
      rotate_into(tops.middleCols((inner.codes[rows.range.begin + i] - 1) * width, width), row);
    }
    unspanned += left.topRows(grouped).rowwise().squaredNorm();
    rest.absorb(left.bottomRows(model.cols() + 1).transpose());
  }
  if ((unspanned.array().sqrt() > kSpannedShare * tops.topRows(grouped).rowwise().norm().array())
          .any())
    return std::nullopt;

  Matrix by_level(inner.places.levels, width * columns);
  for (Index k = 0; k < tops.cols(); ++k) {
    for (Index j = 0; j < columns; ++j) by_level(k / width, j * width + k % width) = tops(j, k);
  }
  sums.rest.triangle = rest.triangle();
  sums.own = by_level.leftCols(width * width);
  sums.shared = by_level.rightCols(width * (columns - width));
  return sums;
}

}  // namespace occam
