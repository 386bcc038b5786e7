#include "model/effect_block.h"

#include <algorithm>

#include "model/densities.h"
#include "model/tape_likelihood.h"

namespace occam {

EffectTerms::EffectTerms(const EffectBlock& block)
    : block_(block),
      tape_(block.tape),
      mean_(block.places.width, 1,
            [&](Index i, Index) {
              return Term{&tape_, block.means[i]};
            }),
      root_(block.places.width, block.places.width, [&](Index i, Index j) -> TermMatrix::Entry {
        const std::optional<Index> node = block.root[j * block.places.width + i];
        if (!node) return std::nullopt;
        return Term{&tape_, *node};
      }) {}

TermMatrix EffectTerms::parameters(Index first) {
  return {block_.places.width, 1, [&](Index i, Index) {
            return tape_.parameter(first + i * block_.places.levels, block_.level_codes->data());
          }};
}

TermMatrix EffectTerms::data(const Matrix& values, Index rows) {
  return {rows, values.cols() / rows, [&](Index i, Index j) -> TermMatrix::Entry {
            // The diagonal stays, so that no product is zero throughout.
            const auto column = values.col(j * rows + i);
            if (i != j && column.isZero(0)) return std::nullopt;
            return tape_.data(column.data());
          }};
}

Term EffectTerms::standard_log_density(const TermMatrix& standard) {
  if (block_.df) {
    return log_density("student t", {standard.terms()[0], Term{&tape_, *block_.df},
                                     tape_.constant(0), tape_.constant(1)});
  }
  const auto width = static_cast<double>(standard.rows());
  return -0.5 * standard.squared_norm() - 0.5 * width * std::log(2 * kPi);
}

ConditionalEffects::ConditionalEffects(EffectTerms& prior, const TermMatrix& information,
                                       const TermMatrix& score)
    : precision_root_((TermMatrix::diagonal(score.rows(), prior.tape().constant(1)) +
                       prior.root().transpose() * information * prior.root())
                          .reversed()
                          .cholesky()
                          .reversed()
                          .transpose()),
      centre_(precision_root_.solve_transposed(prior.root().transpose() *
                                               (score - information * prior.mean()))) {}

LevelRows level_rows(const Likelihood& likelihood, const std::vector<EffectBlock>& blocks) {
  LevelRows rows;
  for (const EffectBlock& block : blocks) rows.emplace_back(block.places.levels);
  const auto rows_of = [&](Index parameter) -> Indices* {
    for (Index b = 0; b < length(blocks); ++b) {
      const EffectPlaces& places = blocks[b].places;
      if (places.holds(parameter)) return &rows[b][(parameter - places.first) % places.levels];
    }
    return nullptr;
  };
  for_each_use(likelihood.uses(), [&](Index row, Index parameter) {
    if (Indices* own = rows_of(parameter)) own->push_back(row);
  });
  for (Index b = length(blocks) - 1; b >= 0; --b) {
    for (Indices& own : rows[b]) {
      std::sort(own.begin(), own.end());
      own.erase(std::unique(own.begin(), own.end()), own.end());
    }
    EffectTerms prior(blocks[b]);
    const Program effects = prior.compile(prior.effects(prior.mean()).terms());
    for_each_use(parameter_uses(effects.nodes, effects.rows), [&](Index level, Index parameter) {
      Indices* outer = rows_of(parameter);
      if (outer != nullptr && parameter < blocks[b].places.first)
        outer->insert(outer->end(), rows[b][level].begin(), rows[b][level].end());
    });
  }
  return rows;
}

}  // namespace occam
