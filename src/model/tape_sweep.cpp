#include "model/tape_sweep.h"

#include <algorithm>
#include <cmath>

#include "simd/blocks.h"

namespace occam {
namespace {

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

// Most nodes are sums, differences and products, which need no broadcasts or temporaries.
enum class Arithmetic { sum, difference, product, other };

Arithmetic arithmetic_of(const Operation& operation) {
  if (operation.arity != 2 || operation.name[1] != '\0') return Arithmetic::other;
  switch (operation.name[0]) {
    case '+':
      return Arithmetic::sum;
    case '-':
      return Arithmetic::difference;
    case '*':
      return Arithmetic::product;
    default:
      return Arithmetic::other;
  }
}

// a + sign * b
void add(const Block& a, double sign, const Block& b, Block& result) {
  const simd::Kernels& kernels = simd::kernels();
  if (b.size() == 1) {
    kernels.affine(a.data(), 1, sign * b[0], a.size(), result.data());
  } else if (a.size() == 1) {
    kernels.affine(b.data(), sign, a[0], b.size(), result.data());
  } else {
    result = a + sign * b;
  }
}

// False where it would take more care, as 0 times an infinity does.
bool multiply(const Block& a, const Block& b, Block& result) {
  if (a.size() == b.size()) {
    result = a * b;
  } else {
    const Block& many = a.size() == 1 ? b : a;
    simd::kernels().affine(many.data(), (a.size() == 1 ? a : b)[0], 0, many.size(), result.data());
  }
  return !std::isnan(simd::sum(result));
}

void accumulate(const Block& change, double factor, Block& adjoint) {
  if (adjoint.size() == change.size()) {
    simd::kernels().add_scaled(change.data(), factor, change.size(), adjoint.data());
  } else {
    adjoint[0] += factor * simd::sum(change);
  }
}

// Returns false, with nothing added, where multiply() would.
bool accumulate_product(const Block& change, const Block& slope, Block& adjoint) {
  const double total = slope.size() == 1
                           ? slope[0] * simd::sum(change)
                           : simd::kernels().dot(change.data(), slope.data(), slope.size());
  if (std::isnan(total)) return false;
  if (adjoint.size() == 1) {
    adjoint[0] += total;
  } else if (slope.size() == 1) {
    accumulate(change, slope[0], adjoint);
  } else {
    adjoint += change * slope;
  }
  return true;
}

}  // namespace

void apply_operation(const Operation& operation, const Block& a, const Block& b, Block& result) {
  const Arithmetic kind = arithmetic_of(operation);
  result.resize(std::max(a.size(), b.size()));
  if (kind == Arithmetic::sum || kind == Arithmetic::difference) {
    add(a, kind == Arithmetic::sum ? 1 : -1, b, result);
  } else if (kind == Arithmetic::other || !multiply(a, b, result)) {
    // Built in place, which spares a copy of the whole block.
    const Operands operands(a, b);
    new (&result) Block(operation.value(operands.a(), operands.b()));
  }
}

Sweep::Sweep(const std::vector<Node>& nodes, const Vector& theta)
    : nodes_(nodes),
      theta_(theta),
      space_(new Block[2 * nodes.size()]),
      values_(space_.get()),
      adjoints_(values_ + nodes.size()) {
  for (Index k = 0; k < length(nodes); ++k) {
    if (!nodes[k].by_row) evaluate(k);
  }
}

void Sweep::evaluate(Index k) {
  const Node& node = nodes_[k];
  Block& value = values_[k];
  if (node.operation != nullptr) {
    apply_operation(*node.operation, values_[node.first], values_[node.second], value);
  } else if (node.data != nullptr) {
    value = Eigen::Map<const Eigen::ArrayXd>(node.data + rows_.begin, rows_.size());
  } else if (node.codes != nullptr) {
    value.resize(rows_.size());
    for (Index i = 0; i < rows_.size(); ++i) {
      value[i] = theta_[node.parameter + node.codes[rows_.begin + i] - 1];
    }
  } else {
    value.setConstant(1, node.by_parameter ? theta_[node.parameter] : node.constant);
  }
}

void Sweep::forward(Range rows) {
  rows_ = rows;
  for (Index k = 0; k < length(nodes_); ++k) {
    if (nodes_[k].by_row) evaluate(k);
  }
}

Block Sweep::value(Index node) const {
  const Block& value = values_[node];
  return value.size() == rows_.size() ? value : Block::Constant(rows_.size(), value[0]);
}

void Sweep::clear() {
  for (Index k = 0; k < length(nodes_); ++k) {
    if (nodes_[k].by_parameter) adjoints_[k].setZero(values_[k].size());
  }
}

void Sweep::weigh(Index node, const Block& weights) {
  if (nodes_[node].by_parameter) accumulate(weights, 1, adjoints_[node]);
}

void Sweep::pass_back(Index k, bool to_first) {
  const Node& node = nodes_[k];
  const Index to = to_first ? node.first : node.second;
  if (!nodes_[to].by_parameter) return;
  const Block& change = adjoints_[k];
  const Arithmetic kind = arithmetic_of(*node.operation);
  if (kind == Arithmetic::sum || kind == Arithmetic::difference) {
    accumulate(change, to_first || kind == Arithmetic::sum ? 1 : -1, adjoints_[to]);
    return;
  }
  const Block& other = values_[to_first ? node.second : node.first];
  if (kind == Arithmetic::product && accumulate_product(change, other, adjoints_[to])) return;
  const Operands operands(values_[node.first], values_[node.second]);
  const Block slope = (to_first ? node.operation->by_first : node.operation->by_second)(
      operands.a(), operands.b(), values_[k]);
  if (accumulate_product(change, slope, adjoints_[to])) return;
  // What does not affect the result passes nothing back, even if its own slope is undefined.
  accumulate((change == 0).select(0.0, careful_product(change, slope)), 1, adjoints_[to]);
}

void Sweep::backward(Vector& gradient) {
  for (Index k = length(nodes_) - 1; k >= 0; --k) {
    const Node& node = nodes_[k];
    if (!node.by_parameter) continue;
    if (node.operation != nullptr) {
      pass_back(k, true);
      if (node.operation->arity == 2) pass_back(k, false);
      continue;
    }
    for (Index i = 0; i < adjoints_[k].size(); ++i) {
      const Index code = node.codes != nullptr ? node.codes[rows_.begin + i] : 1;
      gradient[node.parameter + code - 1] += adjoints_[k][i];
    }
  }
}

Matrix evaluate(const Program& program, const Vector& theta) {
  Matrix results(program.rows, length(program.results));
  Sweep sweep(program.nodes, theta);
  for (Index block = 0; block < divide_up(program.rows, kBlockRows); ++block) {
    const Range rows = block_rows(block, program.rows);
    sweep.forward(rows);
    for (Index j = 0; j < results.cols(); ++j)
      results.col(j).segment(rows.begin, rows.size()) = sweep.value(program.results[j]);
  }
  return results;
}

void pull_back(const Program& program, const Vector& theta, const Matrix& weights,
               Vector& gradient) {
  Sweep sweep(program.nodes, theta);
  for (Index block = 0; block < divide_up(program.rows, kBlockRows); ++block) {
    const Range rows = block_rows(block, program.rows);
    sweep.forward(rows);
    sweep.clear();
    for (Index j = 0; j < weights.cols(); ++j)
      sweep.weigh(program.results[j], weights.col(j).segment(rows.begin, rows.size()));
    sweep.backward(gradient);
  }
}

}  // namespace occam
