// Independent rows whose log densities each depend on one number, the row's linear predictor.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "model/tape_likelihood.h"

namespace occam {

class RowDensities {
 public:
  using Builder = std::function<Term(Tape& tape, Term predictor)>;

  // It does not own the data that `build` puts on the tape.
  RowDensities(Index rows, const Builder& build);

  Index rows() const { return rows_; }
  RowDensities select(const Indices& rows) const;

  // Multiplies the scale, such as sigma, if the densities have one.
  void stretch(double factor);
  bool has_scale() const;

  Vector values(const Vector& predictors, const Executor& executor) const;
  Vector slopes(const Vector& predictors, const Executor& executor) const;

 private:
  void number_rows();

  Index rows_;
  std::vector<Node> nodes_;
  std::shared_ptr<const std::vector<int>> codes_;
  std::vector<std::shared_ptr<const Vector>> gathered_;
};

}  // namespace occam
