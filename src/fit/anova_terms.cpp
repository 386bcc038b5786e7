#include "fit/anova_terms.h"

#include <algorithm>

namespace occam {
namespace {

// Adds the products of `value` with the contrasts of the term's factors, from `factor` on. A
// contrast is numbered by the place where it divides the levels.
void add_contrasts(TermColumns& columns, const AnovaTerm& term, Index row, Index factor,
                   Index column, Index stride, double value, double squared_norm) {
  if (factor == length(term.factors)) {
    columns.x.add(column, value);
    columns.squared_norms[column] = squared_norm;
    return;
  }
  const Index level = term.factors[factor].levels[row] - 1;
  const Index count = term.factors[factor].counts[row];
  for (Range range{0, count}; range.size() > 1;) {
    const Index middle = range.begin + range.size() / 2;
    const Index contrast = level < middle ? range.end - middle : range.begin - middle;
    const Index squares = (middle - range.begin) * (range.end - middle) * range.size();
    add_contrasts(columns, term, row, factor + 1, column + (middle - 1) * stride,
                  stride * (count - 1), value * static_cast<double>(contrast),
                  squared_norm * static_cast<double>(squares));
    (level < middle ? range.end : range.begin) = middle;
  }
}

}  // namespace

TermColumns term_columns(const std::vector<AnovaTerm>& terms, const Indices& profiles,
                         ConstMatrixRef multipliers) {
  Indices owners;
  for (Index k = 0; k < length(terms); ++k) owners.insert(owners.end(), terms[k].width, k);
  TermColumns columns{{}, Indices(owners.size()), Vector::Ones(length(owners))};
  SparseRows& x = columns.x;
  for (Index i = 0; i < length(profiles); ++i) {
    Index first = 0;
    for (const AnovaTerm& term : terms) {
      const double value = multipliers(i, term.product);
      if (value != 0)
        add_contrasts(columns, term, profiles[i], 0, first + term.offsets[profiles[i]], 1, value,
                      1);
      first += term.width;
    }
    x.end_row();
  }

  Indices entries(owners.size());
  for (const Index column : x.columns) ++entries[column];
  Indices order = Range{0, length(owners)}.indices();
  std::stable_sort(order.begin(), order.end(),
                   [&](Index a, Index b) { return entries[a] < entries[b]; });
  Indices places(order.size());
  for (Index j = 0; j < length(order); ++j) {
    places[order[j]] = j;
    columns.terms[j] = owners[order[j]];
  }
  for (Index& column : x.columns) column = places[column];
  columns.squared_norms = select_elements(columns.squared_norms, order);
  return columns;
}

}  // namespace occam
