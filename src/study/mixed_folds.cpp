#include "study/mixed_folds.h"

namespace occam {
namespace {

Indices training_rows(const Split& split, Index rows) {
  if (split.train) return *split.train;
  std::vector<bool> held(rows);
  for (const Index row : split.test) held[row] = true;
  Indices train;
  for (Index row = 0; row < rows; ++row) {
    if (!held[row]) train.push_back(row);
  }
  return train;
}

}  // namespace

std::vector<std::optional<MixedPrediction>> cross_validate(
    const MixedModel& model, const Residuals& residuals, ConstMatrixRef fixed,
    const MixedEstimates& start, const std::vector<Split>& splits, const Indices& groups,
    const Executor& executor) {
  std::vector<std::optional<MixedPrediction>> predictions(splits.size());
  executor.run(length(splits), kInfinity, [&](Index k) {
    Indices rows = training_rows(splits[k], model.rows());
    const Index trained = length(rows);
    const Residuals training{select_elements(residuals.values, rows),
                             select_elements(residuals.precisions, rows)};
    const auto estimates = maximise_gaussian(training, select_rows(fixed, rows),
                                             select_rows(model.effects, rows), start, executor);
    if (!estimates) return;
    Indices labels;
    for (const Index row : splits[k].test) {
      rows.push_back(row);
      if (!groups.empty()) labels.push_back(groups[row]);
    }
    predictions[k] = predict_held_out(
        estimates->apply(model.select(rows), select_rows(fixed, rows)), trained, labels, executor);
  });
  return predictions;
}

}  // namespace occam
