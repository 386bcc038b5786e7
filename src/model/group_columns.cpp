#include "model/group_columns.h"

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

// Givens rotations take each row's group columns into its level's rows of the triangle.
GroupSums reduce_groups(const LinearModel& model, const LinearLayout& layout,
                        const Executor& executor) {
  const auto& [places, codes, values] = layout.effects.front();
  const Index width = places.width;
  const Index shared = model.cols() + 1;
  Matrix tops = Matrix::Zero(width + shared, width * places.levels);  // a row in each column
  StreamingQr rest(shared, executor);
  RowReader reader(model);
  for (Index block = 0; block < model.blocks(); ++block) {
    executor.checkpoint();
    const Rows& rows = reader.read_block(block);
    Matrix left = Matrix::Zero(width + shared, rows.range.size());
    for (Index i = 0; i < left.cols(); ++i) {
      if (rows.outcomes.weight[i] == 0) continue;
      auto row = left.col(i);
      row.head(width) = values.row(rows.range.begin + i);
      for (Index j = 0; j < model.cols(); ++j) row[width + j] = rows.x.col(j)[i];
      row[width + shared - 1] = rows.outcomes.y[i] - (rows.offset.size() > 0 ? rows.offset[i] : 0);
      row *= std::sqrt(rows.outcomes.weight[i]);
      for (Index j = 0; j < width; ++j) {
        if (row[j] == 0) continue;
        auto top = tops.col((codes[rows.range.begin + i] - 1) * width + j);
        const double norm = std::hypot(top[j], row[j]);
        simd::kernels().rotate(top[j] / norm, row[j] / norm, row.size() - j, &top[j], &row[j]);
      }
    }
    rest.absorb(left.bottomRows(shared).transpose());
  }
  Matrix by_level(places.levels, width * (width + shared));
  for (Index k = 0; k < tops.cols(); ++k) {
    for (Index j = 0; j < tops.rows(); ++j) by_level(k / width, j * width + k % width) = tops(j, k);
  }
  return {{layout, rest.triangle(), 0, 0},
          by_level.leftCols(width * width),
          by_level.rightCols(width * shared)};
}

}  // namespace occam
