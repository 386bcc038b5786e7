// A generalised linear model and its data, read in blocks of rows.
#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <vector>

#include "base/executor.h"
#include "base/types.h"
#include "distributions/family.h"
#include "linalg/least_squares.h"
#include "model/design.h"
#include "simd/blocks.h"

namespace occam {

// One value for each row of the design; null where the model has none. It owns nothing.
struct Observations {
  const double* response = nullptr;
  const double* weights = nullptr;
  const double* trials = nullptr;
  const double* offset = nullptr;
};

// A block of rows. It is padded to a whole tile with rows of weight 0.
struct Rows {
  Range range;
  simd::ConstTile x;
  Outcomes outcomes;
  Block offset;  // empty where there is none

  Block times(ConstVectorRef coefficients) const;
  Block predictor(ConstVectorRef coefficients) const;  // with the offset

  // Copies the values of the real rows to their places in `whole`, unless that is null.
  void write(const Block& values, double* whole) const {
    if (whole != nullptr) std::copy_n(values.data(), range.size(), whole + range.begin);
  }
};

// Replaces each response y by y + share * (inner - y).
struct Softening {
  double share = 0;
  double inner = 0;
};

class LinearModel {
 public:
  LinearModel(Design design, Observations observations, Family family);

  Index rows() const { return design_.rows(); }
  Index cols() const { return design_.cols(); }
  Index blocks() const { return divide_up(rows(), kBlockRows); }
  bool has_intercept() const { return design_.has_intercept(); }
  const Family& family() const { return family_; }
  const Centre& centre() const { return centre_; }
  const Vector& penalty_roots() const { return penalty_roots_; }  // empty without a penalty
  double penalty(ConstVectorRef coefficients) const {
    return penalty_roots_.size() > 0 ? penalty_roots_.cwiseProduct(coefficients).squaredNorm() : 0;
  }

  // Typical values of the columns and, for least squares, the response. An intercept absorbs
  // them, and without them values like 1e12 + 0.4 keep their last digits.
  Centre typical_values() const;

  // Views of the same data.
  LinearModel centred(Centre centre) const;
  LinearModel select(const Indices& columns) const;
  LinearModel with_design(Design design) const;
  LinearModel subset(const Indices& rows) const;          // of rows that are not excluded
  LinearModel without(const Indices& sorted_rows) const;  // these rows get weight 0 as well
  // Adds the sum of (roots * coefficients)^2 to the loss that a fit minimises.
  LinearModel penalised(Vector roots) const;
  LinearModel softened(Softening softening) const;
  // For a model that is read many times: if it is small, its columns are computed once and kept.
  LinearModel cached_if_small() const;

  // Calls visit(partial, rows) on every block, and returns the partial results merged in order by
  // Partial::merge(). How the blocks are grouped does not depend on the number of threads.
  template <class Partial, class Visit>
  Partial reduce(const Executor& executor, double work_per_row, const Partial& zero,
                 const Visit& visit) const;

  // Calls visit(rows) on every block.
  template <class Visit>
  void for_each_block(const Executor& executor, double work_per_row, const Visit& visit) const;

 private:
  friend class RowReader;

  Index chunks() const;

  Design design_;
  Observations observations_;
  Family family_;
  Centre centre_;
  Indices excluded_;
  Softening softening_;
  Vector penalty_roots_;
  std::shared_ptr<const void> gathered_;  // what a subset's design and observations point into
  std::shared_ptr<const simd::TileBuffer> cache_;
};

// One thread's access to a model. Each read invalidates the one before.
class RowReader {
 public:
  explicit RowReader(const LinearModel& model);

  const Rows& read_block(Index block);
  const Rows& read_row(Index row);  // as a block of its own

 private:
  const Rows& read(Range range, bool may_use_cache);
  void read_outcomes();

  const LinearModel& model_;
  std::optional<simd::TileBuffer> buffer_;
  Rows rows_;
};

template <class Partial, class Visit>
Partial LinearModel::reduce(const Executor& executor, double work_per_row, const Partial& zero,
                            const Visit& visit) const {
  const Index count = chunks();
  std::vector<std::optional<Partial>> partials(count);
  executor.run(count, work_per_row * static_cast<double>(rows()), [&](Index chunk) {
    Partial partial = zero;
    RowReader reader(*this);
    const Range share = Range::share(blocks(), chunk, count);
    for (Index block = share.begin; block < share.end; ++block) {
      if (block > share.begin) executor.checkpoint();
      visit(partial, reader.read_block(block));
    }
    partials[chunk].emplace(std::move(partial));
  });
  for (Index chunk = 1; chunk < count; ++chunk) {
    executor.checkpoint();
    partials.front()->merge(*partials[chunk]);
  }
  return std::move(*partials.front());
}

template <class Visit>
void LinearModel::for_each_block(const Executor& executor, double work_per_row,
                                 const Visit& visit) const {
  struct Nothing {
    void merge(const Nothing&) {}
  };
  reduce(executor, work_per_row, Nothing(), [&](Nothing&, const Rows& rows) { visit(rows); });
}

// Rough counts of the operations for each row, in a pass that touches each value once or that
// works through a triangle.
inline double linear_work(const LinearModel& model) {
  return 10 * static_cast<double>(model.cols() + 10);
}
inline double quadratic_work(const LinearModel& model) {
  return linear_work(model) + static_cast<double>(model.cols() * model.cols());
}

}  // namespace occam
