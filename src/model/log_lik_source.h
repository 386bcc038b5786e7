// Pointwise log likelihoods over posterior draws, a row of the data at a time, so that the matrix
// of all draws by all rows never has to exist.
#pragma once

#include <algorithm>
#include <functional>
#include <optional>
#include <utility>
#include <vector>

#include "base/executor.h"
#include "base/types.h"

namespace occam {

class LogLikSource {
 public:
  // `log_lik` has a value for each draw, and lasts until the next visit.
  using Visit = std::function<void(Index row, const double* log_lik)>;

  virtual ~LogLikSource() = default;

  virtual Index rows() const = 0;
  virtual Index draws() const = 0;
  // A rough count of the operations for one row and one draw.
  virtual double work_per_value() const = 0;
  // Visits the rows in order. Threads may call it at once.
  virtual void visit_rows(Range rows, const Visit& visit) const = 0;

  // Calls visit(space, row, log_lik) for every row, where `space` is a task's own Space. It adds
  // the row's share of a value for each draw to space.by_draw, and the sums are returned.
  template <class Space, class Reduce>
  Vector reduce(const Executor& executor, const Reduce& visit) const;
};

struct DrawSums {
  Vector by_draw;
};

// A matrix of draws by rows, which it does not own.
class MatrixSource : public LogLikSource {
 public:
  MatrixSource(const double* values, Index draws, Index rows)
      : values_(values), draws_(draws), rows_(rows) {}

  Index rows() const override { return rows_; }
  Index draws() const override { return draws_; }
  double work_per_value() const override { return 10; }
  void visit_rows(Range rows, const Visit& visit) const override {
    for (Index row = rows.begin; row < rows.end; ++row) visit(row, values_ + row * draws_);
  }

 private:
  const double* values_;
  Index draws_;
  Index rows_;
};

// The margins of the matrix of log likelihoods.
struct Margins {
  Vector by_draw;  // summed over the rows
  Vector by_row;   // averaged over the draws
};

Margins margins(const LogLikSource& source, const Executor& executor);

// Writes the whole matrix of draws by rows.
void tabulate(const LogLikSource& source, const Executor& executor, MatrixRef out);

// Writes a matrix of draws by groups. `groups` has each row's column; a negative one is left out.
void sum_by_group(const LogLikSource& source, const Indices& groups, const Executor& executor,
                  MatrixRef out);

template <class Space, class Reduce>
Vector LogLikSource::reduce(const Executor& executor, const Reduce& visit) const {
  constexpr Index kMostTasks = 64;
  constexpr Index kMostSums = Index{1} << 23;
  const Index tasks = std::clamp<Index>(std::min(rows() / 32, kMostSums / draws()), 2, kMostTasks);
  std::vector<Vector> sums(tasks);
  executor.run(tasks, work_per_value() * static_cast<double>(rows() * draws()), [&](Index task) {
    Space space;
    space.by_draw = Vector::Zero(draws());
    visit_rows(Range::share(rows(), task, tasks), [&](Index row, const double* log_lik) {
      if (row % 16 == 0) executor.checkpoint();
      visit(space, row, log_lik);
    });
    sums[task] = std::move(space.by_draw);
  });
  for (Index task = 1; task < tasks; ++task) sums.front() += sums[task];
  return std::move(sums.front());
}

}  // namespace occam
