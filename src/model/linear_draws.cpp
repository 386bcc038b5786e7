#include "model/linear_draws.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "linalg/products.h"
#include "model/group_columns.h"

namespace occam {

LinearDraws::LinearDraws(LinearModel model, const LinearLayout& layout, ConstMatrixRef draws,
                         ConstVectorRef dispersions)
    : model_(std::move(model)),
      effects_(layout.effects),
      draws_(view_of(draws)),
      coefficients_(draws.rows(), model_.cols()),
      precisions_(dispersions.cwiseInverse()) {
  simd::copy_padded(select_columns(draws, layout.coefficients),
                    coefficients_.tile(simd::padded(draws.rows())));
  dispersion_terms_ = simd::by_blocks(dispersions, [&](const Block& dispersion) {
    return model_.family().distribution().dispersion_term(dispersion);
  });
}

void LinearDraws::visit_rows(Range rows, const Visit& visit) const {
  constexpr Index kPanel = 8;
  const simd::ConstTile coefficients = coefficients_.tile(0, simd::padded(draws()));
  simd::TileBuffer buffer(draws(), kPanel);
  const simd::Tile products = buffer.tile(coefficients.rows);
  Matrix x(model_.cols(), kPanel);
  RowReader reader(model_);

  for (Index row = rows.begin; row < rows.end;) {
    const Rows& block = reader.read_block(row / kBlockRows);
    const FixedTerms fixed = model_.family().fixed_terms(block.outcomes);
    for (const Index end = std::min(rows.end, block.range.end); row < end;) {
      const Index count = std::min(kPanel, end - row);
      for (Index j = 0; j < x.rows(); ++j) {
        for (Index k = 0; k < count; ++k) x(j, k) = block.x.col(j)[row + k - block.range.begin];
      }
      simd::kernels().multiply(coefficients, x.data(), x.rows(), products.left_cols(count));
      for (Index k = 0; k < count; ++k, ++row) {
        add_effect_draws(effects_, row, draws_, products.col(k));
        fill_row(block, row - block.range.begin, fixed, products.col(k));
        visit(row, products.col(k));
      }
    }
  }
}

void LinearDraws::fill_row(const Rows& block, Index row, const FixedTerms& fixed,
                           double* values) const {
  if (block.outcomes.weight[row] == 0) {
    std::fill_n(values, draws(), 0.0);
    return;
  }
  const Distribution& distribution = model_.family().distribution();
  const double offset = block.offset.size() > 0 ? block.offset[row] : 0;
  Outcomes outcomes;
  for (Index first = 0; first < draws(); first += kBlockRows) {
    const Index count = std::min(kBlockRows, draws() - first);
    if (outcomes.y.size() != count) {
      outcomes.y.setConstant(count, block.outcomes.y[row]);
      outcomes.weight.setConstant(count, block.outcomes.weight[row]);
    }
    Block eta(count);
    simd::kernels().affine(values + first, 1, offset, count, eta.data());
    Block deviance = distribution.loss(outcomes, model_.family().link(), eta);
    if (distribution.has_dispersion()) {
      deviance = deviance * precisions_.segment(first, count).array() +
                 fixed.copies[row] * dispersion_terms_.segment(first, count).array();
    }
    simd::kernels().affine(deviance.data(), -0.5, -0.5 * fixed.data_term[row], count,
                           values + first);
  }
}

void predict_draws(const LinearModel& model, const LinearLayout& layout, ConstMatrixRef draws,
                   bool means, const Executor& executor, MatrixRef out) {
  const Matrix coefficients = select_columns(draws, layout.coefficients);
  const Link& link = means ? model.family().link() : find_link("identity");
  const double work = linear_work(model) * static_cast<double>(coefficients.rows());
  model.for_each_block(executor, work, [&](const Rows& rows) {
    Matrix x(model.cols(), rows.range.size());
    for (Index j = 0; j < x.rows(); ++j)
      x.row(j) = Eigen::Map<const Vector>(rows.x.col(j), x.cols());
    Matrix products = product(coefficients, x, executor);
    for (Index i = 0; i < x.cols(); ++i) {
      const double offset = rows.offset.size() > 0 ? rows.offset[i] : 0;
      add_effect_draws(layout.effects, rows.range.begin + i, draws, products.col(i).data());
      out.col(rows.range.begin + i) = simd::by_blocks(
          products.col(i), [&](const Block& eta) { return link.mean(eta + offset); });
    }
  });
}

}  // namespace occam
