#include "fit/normal_rule.h"

#include <cmath>

#include "linalg/spectral.h"

namespace occam {
namespace {

constexpr Index kNodesForSinh = 20;

// By the method of Golub and Welsch (1969).
void set_gauss_hermite(Index size, NormalRule& rule) {
  Matrix jacobi = Matrix::Zero(size, size);
  for (Index k = 1; k < size; ++k) jacobi(k, k - 1) = jacobi(k - 1, k) = std::sqrt(k);
  const Spectrum spectrum = symmetric_eigen(jacobi, Executor::serial());
  rule.nodes = spectrum.values;
  rule.log_weights =
      2 * spectrum.vectors.row(0).transpose().array().abs().log() + rule.nodes.array().square() / 2;
}

// The trapezoid rule in t, where z = 2 sinh(t / 2). A group of all successes has a cliff on one
// side of its mode and the prior's long tail on the other, and this resolves both.
void set_sinh(Index count, NormalRule& rule) {
  const auto size = static_cast<double>(count);
  const double end = 2 * std::asinh(size / 3);
  const Eigen::ArrayXd halves = Eigen::ArrayXd::LinSpaced(count, -end, end) / 2;
  rule.nodes = 2 * halves.sinh();
  rule.log_weights = (halves.cosh() * (2 * end / (size - 1) / std::sqrt(2 * kPi))).log();
}

}  // namespace

NormalRule::NormalRule(Index size) {
  size < kNodesForSinh ? set_gauss_hermite(size, *this) : set_sinh(size, *this);
}

Index NormalRule::points(Index dimensions) const {
  return std::lround(std::pow(nodes.size(), dimensions));
}

double NormalRule::point(Index number, Vector& node) const {
  double log_weight = 0;
  for (Index j = 0; j < node.size(); ++j, number /= nodes.size()) {
    node[j] = nodes[number % nodes.size()];
    log_weight += log_weights[number % nodes.size()];
  }
  return log_weight;
}

}  // namespace occam
