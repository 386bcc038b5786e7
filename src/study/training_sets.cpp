#include "study/training_sets.h"

#include <algorithm>
#include <optional>
#include <utility>

namespace occam {
namespace {

Indices rows_of(const Folds& folds, Range range) {
  Indices rows;
  for (Index k = range.begin; k < range.end; ++k)
    rows.insert(rows.end(), folds[k].begin(), folds[k].end());
  return rows;
}

class Halving {
 public:
  Halving(const LinearModel& model, const Folds& folds, const Executor& executor)
      : model_(model), folds_(folds), executor_(executor) {
    // A long fold is decomposed once, and from then on stands in for its rows.
    const Index rows = length(rows_of(folds, {0, length(folds)}));
    if (rows < 4 * (model.cols() + 8) * length(folds)) return;
    if (length(folds) * model.cols() * model.cols() > kHeldValues) return;
    by_fold_.resize(folds.size());
    executor.run(length(folds), quadratic_work(model) * static_cast<double>(rows), [&](Index k) {
      by_fold_[k] = first_regression(model.subset(folds[k]), executor);
    });
  }

  // `known` lacks just the folds in `missing`.
  void descend(const FirstRegression& known, Range missing,
               const std::function<void(Index, const FirstRegression&)>& visit) const {
    executor_.checkpoint();
    if (missing.size() == 1) return visit(missing.begin, known);
    const Range first{missing.begin, missing.begin + missing.size() / 2};
    const Range second{first.end, missing.end};
    for (const auto& [added, rest] : {std::pair(second, first), std::pair(first, second)}) {
      FirstRegression more = known;
      if (by_fold_.empty()) {
        more.merge(first_regression(model_.subset(rows_of(folds_, added)), executor_));
      } else {
        for (Index k = added.begin; k < added.end; ++k) more.merge(*by_fold_[k]);
      }
      descend(more, rest, visit);
    }
  }

 private:
  const LinearModel& model_;
  const Folds& folds_;
  const Executor& executor_;
  std::vector<std::optional<FirstRegression>> by_fold_;
};

}  // namespace

void for_each_training_set(const LinearModel& model, const Folds& folds, const Executor& executor,
                           const std::function<void(Index, const FirstRegression&)>& visit) {
  Indices held = rows_of(folds, {0, length(folds)});
  FirstRegression always(model, executor);
  if (length(held) < model.rows()) {
    std::sort(held.begin(), held.end());
    always = first_regression(model.without(held), executor);
  }
  Halving(model, folds, executor).descend(always, {0, length(folds)}, visit);
}

}  // namespace occam
