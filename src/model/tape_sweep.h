// The values of a tape's nodes for a block of rows at one point, and reverse-mode differentiation.
#pragma once

#include <memory>
#include <vector>

#include "model/tape.h"

namespace occam {

// A node that is the same all along a block holds one value, and is broadcast where it is used.
void apply_operation(const Operation& operation, const Block& a, const Block& b, Block& result);

class Sweep {
 public:
  Sweep(const std::vector<Node>& nodes, const Vector& theta);

  // Computes the nodes for at most a block of rows.
  void forward(Range rows);
  Block value(Index node) const;

  // Adds to `gradient` that of a weighted sum of some nodes: call clear(), then weigh() for each.
  void clear();
  void weigh(Index node, const Block& weights);
  void backward(Vector& gradient);

 private:
  void evaluate(Index k);
  void pass_back(Index k, bool to_first);

  const std::vector<Node>& nodes_;
  const Vector& theta_;
  Range rows_{0, 0};
  std::unique_ptr<Block[]> space_;
  Block* values_;
  Block* adjoints_;
};

inline Range block_rows(Index block, Index rows) {
  return {block * kBlockRows, std::min(rows, (block + 1) * kBlockRows)};
}

// A column for each result.
Matrix evaluate(const Program& program, const Vector& theta);
// Adds to `gradient` that of the sum of the results times `weights`.
void pull_back(const Program& program, const Vector& theta, const Matrix& weights,
               Vector& gradient);

}  // namespace occam
