#include "model/tape_likelihood.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "simd/blocks.h"

namespace occam {
namespace {

// A node that is the same all along a block holds one value, and is broadcast where it is used.
class Operands {
 public:
  Operands(const Block& a, const Block& b) : a_(&a), b_(&b) {
    if (a.size() == b.size()) return;
    const Block*& single = a.size() == 1 ? a_ : b_;
    broadcast_.setConstant(std::max(a.size(), b.size()), (*single)[0]);
    single = &broadcast_;
  }
  Operands(const Operands&) = delete;
  Operands& operator=(const Operands&) = delete;
  ~Operands() = default;

  const Block& a() const { return *a_; }
  const Block& b() const { return *b_; }

 private:
  const Block* a_;
  const Block* b_;
  Block broadcast_;
};

// Builds the result in place, which spares a copy of the whole block.
void compute(const Node& node, const Block& a, const Block& b, Block& result) {
  const Operands operands(a, b);
  new (&result) Block(node.operation->value(operands.a(), operands.b()));
}

// What does not affect the result passes nothing back, even if its own slope is undefined.
Block chain(const Block& adjoint, const Block& slope) {
  Block result = careful_product(adjoint, slope);
  if (std::isnan(simd::sum(result))) result = (adjoint == 0).select(0.0, result);
  return result;
}

void accumulate(const Block& change, Block& adjoint) {
  if (adjoint.size() == change.size()) {
    adjoint += change;
  } else {
    adjoint[0] += simd::sum(change);
  }
}

void forward(const Node& node, Range rows, const Vector& theta, const Block* values, Block& value) {
  if (node.operation != nullptr) {
    compute(node, values[node.first], values[node.second], value);
  } else if (node.data != nullptr) {
    value = Eigen::Map<const Eigen::ArrayXd>(node.data + rows.begin, rows.size());
  } else if (node.codes != nullptr) {
    value.resize(rows.size());
    for (Index i = 0; i < rows.size(); ++i) {
      value[i] = theta[node.parameter + node.codes[rows.begin + i] - 1];
    }
  } else {
    value.setConstant(1, node.by_parameter ? theta[node.parameter] : node.constant);
  }
}

class TapeDraws : public LogLikSource {
 public:
  TapeDraws(const std::vector<Node>& nodes, Index rows, const Indices& excluded,
            ConstMatrixRef draws)
      : nodes_(nodes), rows_(rows), excluded_(excluded), draws_(draws), places_(nodes.size()) {
    for (Index k = 0; k < length(nodes); ++k) places_[k] = nodes[k].by_row ? -1 : width_++;
    shared_.reset(new Block[divide_up(draws.rows(), kBlockRows) * width_]);
    for (Index first = 0; first < draws.rows(); first += kBlockRows) {
      for (Index k = 0; k < length(nodes); ++k) {
        if (!nodes[k].by_row) evaluate(k, first, 0, nullptr);
      }
    }
  }

  Index rows() const override { return rows_; }
  Index draws() const override { return draws_.rows(); }
  double work_per_value() const override { return 4 * static_cast<double>(nodes_.size()); }

  void visit_rows(Range rows, const Visit& visit) const override {
    const std::unique_ptr<Block[]> own(new Block[nodes_.size()]);
    Vector results(draws());
    for (Index row = rows.begin; row < rows.end; ++row) {
      for (Index first = 0; first < draws(); first += kBlockRows) {
        for (Index k = 0; k < length(nodes_); ++k) {
          const Node& node = nodes_[k];
          if (node.by_row && (node.by_parameter || first == 0)) evaluate(k, first, row, own.get());
        }
        const Block& result = slot(length(nodes_) - 1, first, own.get());
        auto part = results.segment(first, std::min(kBlockRows, draws() - first));
        if (result.size() == part.size()) {
          part = result;
        } else {
          part.setConstant(result[0]);
        }
      }
      if (std::binary_search(excluded_.begin(), excluded_.end(), row)) results.setZero();
      visit(row, results.data());
    }
  }

 private:
  // Nodes that do not vary by row are computed once, for each block of draws.
  Block& slot(Index k, Index first, Block* own) const {
    return places_[k] < 0 ? own[k] : shared_[first / kBlockRows * width_ + places_[k]];
  }

  void evaluate(Index k, Index first, Index row, Block* own) const {
    const Node& node = nodes_[k];
    Block& value = slot(k, first, own);
    if (node.operation != nullptr) {
      compute(node, slot(node.first, first, own), slot(node.second, first, own), value);
    } else if (node.by_parameter) {
      const Index column = node.parameter + (node.codes != nullptr ? node.codes[row] - 1 : 0);
      value = draws_.col(column).segment(first, std::min(kBlockRows, draws() - first));
    } else {
      value.setConstant(1, node.data != nullptr ? node.data[row] : node.constant);
    }
  }

  const std::vector<Node>& nodes_;
  Index rows_;
  const Indices& excluded_;
  Matrix draws_;
  Indices places_;
  Index width_ = 0;
  std::unique_ptr<Block[]> shared_;
};

}  // namespace

Range TapeLikelihood::block_rows(Index block) const {
  return {block * kBlockRows, std::min(rows_, (block + 1) * kBlockRows)};
}

Index TapeLikelihood::tasks() const {
  return std::clamp<Index>(divide_up(rows_, kBlockRows) / 16, 1, 16);
}

Vector TapeLikelihood::pointwise(const Vector& theta, const Executor& executor) const {
  Vector results(rows_);
  executor.run(tasks(), work(), [&](Index task) {
    const std::unique_ptr<Block[]> values(new Block[nodes_.size()]);
    const Range blocks = Range::share(divide_up(rows_, kBlockRows), task, tasks());
    for (Index block = blocks.begin; block < blocks.end; ++block) {
      const Range rows = block_rows(block);
      for (Index k = 0; k < length(nodes_); ++k) {
        if (nodes_[k].by_row || block == blocks.begin)
          forward(nodes_[k], rows, theta, values.get(), values[k]);
      }
      const Block shape = Block::Zero(rows.size());
      results.segment(rows.begin, rows.size()) = Operands(values[length(nodes_) - 1], shape).a();
    }
  });
  return results;
}

double TapeLikelihood::add_blocks(Range blocks, const Vector& theta, Vector& gradient) const {
  const Index count = length(nodes_);
  const std::unique_ptr<Block[]> space(new Block[2 * count]);
  Block* const values = space.get();
  Block* const adjoints = values + count;
  double sum = 0;
  for (Index block = blocks.begin; block < blocks.end; ++block) {
    const Range rows = block_rows(block);
    for (Index k = 0; k < count; ++k) {
      const Node& node = nodes_[k];
      if (node.by_row || block == blocks.begin) forward(node, rows, theta, values, values[k]);
      if (node.by_parameter) adjoints[k].setZero(values[k].size());
    }

    Block counted = Block::Ones(rows.size());
    for (auto row = std::lower_bound(excluded_.begin(), excluded_.end(), rows.begin);
         row != excluded_.end() && *row < rows.end; ++row) {
      counted[*row - rows.begin] = 0;
    }
    const Operands result(values[count - 1], counted);
    sum += simd::sum(careful_product(result.a(), counted));
    if (nodes_.back().by_parameter) accumulate(counted, adjoints[count - 1]);

    for (Index k = count - 1; k >= 0; --k) {
      const Node& node = nodes_[k];
      if (!node.by_parameter) continue;
      if (node.operation == nullptr) {
        for (Index i = 0; i < adjoints[k].size(); ++i) {
          const Index code = node.codes != nullptr ? node.codes[rows.begin + i] : 1;
          gradient[node.parameter + code - 1] += adjoints[k][i];
        }
        continue;
      }
      const Operands operands(values[node.first], values[node.second]);
      const auto pass_back = [&](Index to, auto slope) {
        if (slope == nullptr || !nodes_[to].by_parameter) return;
        accumulate(chain(adjoints[k], slope(operands.a(), operands.b(), values[k])), adjoints[to]);
      };
      pass_back(node.first, node.operation->by_first);
      pass_back(node.second, node.operation->by_second);
    }
  }
  return sum;
}

double TapeLikelihood::log_lik(const Vector& theta, Vector& gradient,
                               const Executor& executor) const {
  const Index blocks = divide_up(rows_, kBlockRows);
  const Index tasks = this->tasks();
  if (tasks < 2) return add_blocks({0, blocks}, theta, gradient);

  Vector sums(tasks);
  std::vector<Vector> gradients(tasks, Vector::Zero(theta.size()));
  executor.run(tasks, work(), [&](Index task) {
    sums[task] = add_blocks(Range::share(blocks, task, tasks), theta, gradients[task]);
  });
  for (const Vector& part : gradients) gradient += part;
  return sums.sum();
}

std::unique_ptr<LogLikSource> TapeLikelihood::over(ConstMatrixRef draws) const {
  return std::make_unique<TapeDraws>(nodes_, rows_, excluded_, draws);
}

std::shared_ptr<const Likelihood> TapeLikelihood::without(const Indices& sorted_rows,
                                                          const Executor&) const {
  auto rest = std::make_shared<TapeLikelihood>(*this);
  rest->excluded_ = sorted_rows;
  return rest;
}

}  // namespace occam
