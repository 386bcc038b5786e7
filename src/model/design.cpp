#include "model/design.h"

#include <algorithm>
#include <utility>

#include "simd/kernels.h"

namespace occam {
namespace {

template <class Position>
void read_product(const Column& column, Index count, Position position, double* out) {
  const auto assign = [](const double&, double value) { return value; };
  const auto multiply = [](double product, double value) { return product * value; };
  column.front().read(count, position, assign, out);
  for (Index k = 1; k < length(column); ++k) column[k].read(count, position, multiply, out);
}

}  // namespace

Design::Design(Index rows, const int* positions, std::vector<Column> columns)
    : rows_(rows), positions_(positions), columns_(std::move(columns)) {}

Design Design::select(const Indices& columns) const {
  std::vector<Column> selected;
  selected.reserve(columns.size());
  for (const Index j : columns) selected.push_back(columns_.at(j));
  return {rows_, positions_, std::move(selected)};
}

void Design::read(Index column, Range rows, double centre, double* out) const {
  const Column& parts = columns_[column];
  const Index count = rows.size();
  if (parts.empty()) {
    std::fill_n(out, count, 1 - centre);
    return;
  }
  const double* values = out;
  if (positions_ != nullptr) {
    const int* positions = positions_ + rows.begin;
    const auto position = [positions](Index i) { return Index{positions[i]} - 1; };
    read_product(parts, count, position, out);
  } else if (parts.size() == 1 && parts.front().reals() != nullptr) {
    values = parts.front().reals() + rows.begin;
  } else {
    const auto position = [rows](Index i) { return rows.begin + i; };
    read_product(parts, count, position, out);
  }
  if (values != out || centre != 0) simd::kernels().shift(values, count, centre, out);
}

}  // namespace occam
