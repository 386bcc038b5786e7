#include "model/deviance_source.h"

#include <algorithm>
#include <utility>

namespace occam {

LinearDraws::LinearDraws(LinearModel model, Matrix coefficients, Vector dispersions)
    : model_(std::move(model)),
      coefficients_(std::move(coefficients)),
      dispersions_(std::move(dispersions)) {}

void LinearDraws::visit_block(Index block, Range draws, const Visit& visit) const {
  constexpr Index kPanel = 4;
  RowReader reader(model_);
  const Rows& rows = reader.read_block(block);
  const Family& family = model_.family();
  const FixedTerms fixed = family.fixed_terms(rows.outcomes);
  simd::TileBuffer buffer(rows.x.rows, kPanel);
  const simd::Tile products = buffer.tile(rows.x.rows);

  for (Index first = draws.begin; first < draws.end; first += kPanel) {
    const Index count = std::min(kPanel, draws.end - first);
    simd::kernels().multiply(rows.x, coefficients_.col(first).data(), coefficients_.rows(),
                             products.left_cols(count));
    for (Index k = 0; k < count; ++k) {
      Block eta = Eigen::Map<const Block>(products.col(k), products.rows);
      if (rows.offset.size() > 0) eta += rows.offset;
      visit(first + k, family.deviance(rows.outcomes, fixed, eta, dispersions_[first + k]));
    }
  }
}

}  // namespace occam
