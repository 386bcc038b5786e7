// A model matrix that is never stored: its columns are computed, a block at a time, from
// variables that stay where the caller keeps them.
#pragma once

#include <vector>

#include "base/types.h"

namespace occam {

// One variable's part in a column. It owns nothing.
class Multiplicand {
 public:
  static Multiplicand of_reals(const double* values) { return {values, nullptr, 0}; }
  static Multiplicand of_integers(const int* values) { return {nullptr, values, 0}; }
  // Codes count from 1, and any outside the levels gives NaN.
  static Multiplicand of_levels(const int* codes, const double* by_level, Index levels) {
    return {by_level, codes, levels};
  }

  // Null unless the values are plain reals.
  const double* reals() const { return integers_ != nullptr ? nullptr : reals_; }

  // Sets out[i] = combine(out[i], value at position(i)) for i in [0, count).
  template <class Position, class Combine>
  void read(Index count, Position position, Combine combine, double* out) const {
    const auto each = [&](auto value) {
      for (Index i = 0; i < count; ++i) out[i] = combine(out[i], value(position(i)));
    };
    if (integers_ == nullptr) {
      each([this](Index at) { return reals_[at]; });
    } else if (reals_ == nullptr) {
      each([this](Index at) { return static_cast<double>(integers_[at]); });
    } else {
      each([this](Index at) {
        const auto level = static_cast<std::size_t>(Index{integers_[at]} - 1);
        return level < static_cast<std::size_t>(levels_) ? reals_[level] : kNaN;
      });
    }
  }

 private:
  Multiplicand(const double* reals, const int* integers, Index levels)
      : reals_(reals), integers_(integers), levels_(levels) {}

  const double* reals_;
  const int* integers_;
  Index levels_;
};

// The product of its parts. The intercept has none.
using Column = std::vector<Multiplicand>;

class Design {
 public:
  // `positions` says where each row stands in the variables, counting from 1. Null means that the
  // rows are the variables' own.
  Design(Index rows, const int* positions, std::vector<Column> columns);

  Index rows() const { return rows_; }
  Index cols() const { return length(columns_); }
  bool has_intercept() const { return !columns_.empty() && columns_.front().empty(); }

  Index position(Index row) const { return positions_ != nullptr ? positions_[row] : row + 1; }

  Design at_positions(Index rows, const int* positions) const {
    return {rows, positions, columns_};
  }
  Design select(const Indices& columns) const;

  // Writes `rows` of a column, less `centre`.
  void read(Index column, Range rows, double centre, double* out) const;

 private:
  Index rows_;
  const int* positions_;
  std::vector<Column> columns_;
};

}  // namespace occam
