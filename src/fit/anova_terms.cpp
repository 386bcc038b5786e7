#include "fit/anova_terms.h"

#include <algorithm>
#include <utility>

namespace occam {
namespace {

// Adds the products of `value` with the contrasts of the term's factors, from `factor` on. A
// contrast is numbered by the place where it divides the levels.
void add_contrasts(SparseRows& x, const AnovaTerm& term, Index row, Index factor, Index column,
                   Index stride, double value) {
  if (factor == length(term.factors)) {
    x.add(column, value);
    return;
  }
  const Index level = term.factors[factor].levels[row] - 1;
  const Index count = term.factors[factor].counts[row];
  for (Range range{0, count}; range.size() > 1;) {
    const Index middle = range.begin + range.size() / 2;
    const Index contrast = level < middle ? range.end - middle : range.begin - middle;
    add_contrasts(x, term, row, factor + 1, column + (middle - 1) * stride, stride * (count - 1),
                  value * static_cast<double>(contrast));
    (level < middle ? range.end : range.begin) = middle;
  }
}

}  // namespace

TermColumns term_columns(const std::vector<AnovaTerm>& terms, const Indices& profiles,
                         ConstMatrixRef multipliers) {
  SparseRows x;
  for (Index i = 0; i < length(profiles); ++i) {
    Index first = 0;
    for (const AnovaTerm& term : terms) {
      const double value = multipliers(i, term.product);
      if (value != 0)
        add_contrasts(x, term, profiles[i], 0, first + term.offsets[profiles[i]], 1, value);
      first += term.width;
    }
    x.end_row();
  }
  Indices owners;
  for (Index k = 0; k < length(terms); ++k) owners.insert(owners.end(), terms[k].width, k);

  Indices entries(owners.size());
  for (const Index column : x.columns) ++entries[column];
  Indices order = Range{0, length(owners)}.indices();
  std::stable_sort(order.begin(), order.end(),
                   [&](Index a, Index b) { return entries[a] < entries[b]; });
  Indices places(order.size());
  Indices sorted_owners(order.size());
  for (Index j = 0; j < length(order); ++j) {
    places[order[j]] = j;
    sorted_owners[j] = owners[order[j]];
  }
  for (Index& column : x.columns) column = places[column];
  return {std::move(x), std::move(sorted_owners)};
}

}  // namespace occam
