#include "model/tape_likelihood.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "model/tape_sweep.h"
#include "simd/blocks.h"

namespace occam {
namespace {

class TapeDraws : public LogLikSource {
 public:
  TapeDraws(const std::vector<Node>& nodes, Index rows, const Indices& excluded,
            ConstMatrixRef draws)
      : nodes_(nodes),
        rows_(rows),
        excluded_(excluded),
        draws_(view_of(draws)),
        places_(nodes.size()) {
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
      apply_operation(*node.operation, slot(node.first, first, own), slot(node.second, first, own),
                      value);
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
  MatrixView draws_;
  Indices places_;
  Index width_ = 0;
  std::unique_ptr<Block[]> shared_;
};

}  // namespace

std::vector<ParameterUse> parameter_uses(const std::vector<Node>& nodes, Index rows) {
  std::vector<ParameterUse> uses;
  for (const Node& node : nodes) {
    if (node.parameter >= 0) uses.push_back({node.parameter, node.codes, {0, rows}});
  }
  return uses;
}

std::shared_ptr<const TapeLikelihood> TapeLikelihood::folded(const Tape& tape, Term result,
                                                             Index rows,
                                                             std::shared_ptr<const void> owner) {
  std::vector<Node> nodes = tape.compile(result);
  Indices known;
  for (const Node& node : nodes) {
    if (node.operation == nullptr || !node.by_parameter) continue;
    for (const Index k : {node.first, node.second}) {
      const Node& operand = nodes[k];
      if (operand.operation != nullptr && operand.by_row && !operand.by_parameter &&
          std::find(known.begin(), known.end(), k) == known.end())
        known.push_back(k);
    }
  }
  Program data = needed_nodes(nodes, known);
  data.rows = rows;
  const auto kept = std::make_shared<std::pair<Matrix, std::shared_ptr<const void>>>(
      evaluate(data, Vector()), std::move(owner));
  for (Index j = 0; j < length(known); ++j) {
    nodes[known[j]].operation = nullptr;
    nodes[known[j]].data = kept->first.col(j).data();
  }
  return std::make_shared<TapeLikelihood>(needed_nodes(nodes, {length(nodes) - 1}).nodes, rows,
                                          kept);
}

Index TapeLikelihood::tasks() const {
  return std::clamp<Index>(divide_up(rows_, kBlockRows) / 16, 1, 16);
}

Vector TapeLikelihood::pointwise(const Vector& theta, const Executor& executor) const {
  Vector results(rows_);
  executor.run(tasks(), work(), [&](Index task) {
    Sweep sweep(nodes_, theta);
    const Range blocks = Range::share(divide_up(rows_, kBlockRows), task, tasks());
    for (Index block = blocks.begin; block < blocks.end; ++block) {
      const Range rows = block_rows(block, rows_);
      sweep.forward(rows);
      results.segment(rows.begin, rows.size()) = sweep.value(length(nodes_) - 1);
    }
  });
  return results;
}

double TapeLikelihood::add_blocks(Range blocks, const Vector& theta, Vector& gradient) const {
  const Index result = length(nodes_) - 1;
  Sweep sweep(nodes_, theta);
  double sum = 0;
  for (Index block = blocks.begin; block < blocks.end; ++block) {
    const Range rows = block_rows(block, rows_);
    Block counted = Block::Ones(rows.size());
    for (auto row = std::lower_bound(excluded_.begin(), excluded_.end(), rows.begin);
         row != excluded_.end() && *row < rows.end; ++row) {
      counted[*row - rows.begin] = 0;
    }
    sweep.forward(rows);
    sum += simd::sum(careful_product(sweep.value(result), counted));
    sweep.clear();
    sweep.weigh(result, counted);
    sweep.backward(gradient);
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
