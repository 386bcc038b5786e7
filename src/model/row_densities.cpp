#include "model/row_densities.h"

#include <algorithm>
#include <numeric>

namespace occam {

RowDensities::RowDensities(Index rows, const Builder& build) : rows_(rows) {
  number_rows();
  Tape tape;
  nodes_ = tape.compile(build(tape, tape.parameter(0, codes_->data())));
}

// Each row's predictor is a parameter of its own.
void RowDensities::number_rows() {
  std::vector<int> codes(rows_ + 1);
  std::iota(codes.begin(), codes.end(), 1);
  codes_ = std::make_shared<const std::vector<int>>(std::move(codes));
  for (Node& node : nodes_) {
    if (node.codes != nullptr) node.codes = codes_->data();
  }
}

RowDensities RowDensities::select(const Indices& rows) const {
  RowDensities part = *this;
  part.rows_ = length(rows);
  part.number_rows();
  part.gathered_.clear();
  for (Node& node : part.nodes_) {
    if (node.data == nullptr) continue;
    part.gathered_.push_back(std::make_shared<const Vector>(
        select_elements(Eigen::Map<const Vector>(node.data, rows_), rows)));
    node.data = part.gathered_.back()->data();
  }
  return part;
}

void RowDensities::stretch(double factor) {
  for (Node& node : nodes_) {
    if (node.is_scale) node.constant *= factor;
  }
}

bool RowDensities::has_scale() const {
  return std::any_of(nodes_.begin(), nodes_.end(), [](const Node& node) { return node.is_scale; });
}

Vector RowDensities::values(const Vector& predictors, const Executor& executor) const {
  return TapeLikelihood(nodes_, rows_).pointwise(predictors, executor);
}

Vector RowDensities::slopes(const Vector& predictors, const Executor& executor) const {
  Vector gradient = Vector::Zero(rows_);
  if (rows_ > 0) TapeLikelihood(nodes_, rows_).log_lik(predictors, gradient, executor);
  return gradient;
}

}  // namespace occam
