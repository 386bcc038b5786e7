// Pointwise deviances (-2 log likelihood) over posterior draws, a tile at a time, so that the
// matrix of all draws by all rows never has to exist.
#pragma once

#include <functional>
#include <memory>

#include "base/types.h"
#include "model/linear_model.h"

namespace occam {

class DevianceSource {
 public:
  // `deviance` starts with a value for each row that was asked for.
  using Visit = std::function<void(Index draw, const Block& deviance)>;

  virtual ~DevianceSource() = default;

  virtual Index rows() const = 0;
  virtual Index draws() const = 0;
  // A rough count of the operations for one row and one draw.
  virtual double work_per_value() const = 0;

  // Visits the draws in order, for the given block of kBlockRows rows. Threads may call it at once.
  virtual void visit_block(Index block, Range draws, const Visit& visit) const = 0;

  Index blocks() const { return divide_up(rows(), kBlockRows); }
  Range block_rows(Index block) const {
    return {block * kBlockRows, std::min((block + 1) * kBlockRows, rows())};
  }
};

class LinearDraws : public DevianceSource {
 public:
  // `coefficients` has a column for each draw; `dispersions` has a value for each.
  LinearDraws(LinearModel model, Matrix coefficients, Vector dispersions);

  Index rows() const override { return model_.rows(); }
  Index draws() const override { return coefficients_.cols(); }
  double work_per_value() const override { return static_cast<double>(20 + model_.cols()); }
  void visit_block(Index block, Range draws, const Visit& visit) const override;

 private:
  LinearModel model_;
  Matrix coefficients_;
  Vector dispersions_;
};

}  // namespace occam
