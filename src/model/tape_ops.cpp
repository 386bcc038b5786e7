#include "model/tape_ops.h"

#include <cmath>
#include <stdexcept>
#include <vector>

#include "distributions/special.h"
#include "simd/blocks.h"

namespace occam {
namespace {

using In = const Block&;

Block constant(In like, double value) { return Block::Constant(like.size(), value); }

Block logistic(In x) {
  Block p(x.size());
  Block q(x.size());
  simd::kernels().logistic(x.data(), x.size(), p.data(), q.data());
  return p;
}

// log(1 + exp(x))
Block softplus(In x) {
  Block out(x.size());
  simd::kernels().logistic_loss(x.data(), constant(x, 0).data(), constant(x, 0.5).data(), x.size(),
                                out.data());
  return out;
}

Block log_normal_density(In x) { return -0.5 * (x.square() + std::log(2 * kPi)); }

// Most arguments are counts, which log_factorial() looks up.
double log_gamma_of_count(double x) { return x >= 1 ? log_factorial(x - 1) : log_gamma(x); }

// In these, `a` and `b` are the arguments and `r` is the result.
#define OCCAM_VALUE(expression) \
  []([[maybe_unused]] In a, [[maybe_unused]] In b) -> Block { return expression; }
#define OCCAM_SLOPE(expression)                                                      \
  []([[maybe_unused]] In a, [[maybe_unused]] In b, [[maybe_unused]] In r) -> Block { \
    return expression;                                                               \
  }
#define OCCAM_UNARY(name, value, slope) \
  Operation { name, 1, OCCAM_VALUE(value), OCCAM_SLOPE(slope), nullptr }
#define OCCAM_BINARY(name, value, by_first, by_second) \
  Operation { name, 2, OCCAM_VALUE(value), OCCAM_SLOPE(by_first), OCCAM_SLOPE(by_second) }

const std::vector<Operation>& operations() {
  static const std::vector<Operation> table = {
      OCCAM_BINARY("+", a + b, constant(a, 1), constant(a, 1)),
      OCCAM_BINARY("-", a - b, constant(a, 1), constant(a, -1)),
      OCCAM_BINARY("*", careful_product(a, b), b, a),
      OCCAM_BINARY("/", a / b, b.inverse(), -r / b),
      OCCAM_BINARY("^", a.pow(b), careful_product(b, a.pow(b - 1)),
                   careful_product(r, simd::log(a))),
      OCCAM_BINARY("pmin", a.min(b), (a <= b).cast<double>(), (a > b).cast<double>()),
      OCCAM_BINARY("pmax", a.max(b), (a >= b).cast<double>(), (a < b).cast<double>()),
      OCCAM_BINARY("log_rising_excess", a.binaryExpr(b, &log_rising_excess),
                   a.binaryExpr(b, &log_rising_excess_slope),
                   (a + b).unaryExpr(&digamma) - simd::log(a)),
      OCCAM_BINARY("==", (a == b).cast<double>(), constant(a, 0), constant(a, 0)),
      // A log density a, of a value that lies b inside its support. At the edge it may be Inf -
      // Inf.
      OCCAM_BINARY("on_support", (b > 0 || (b == 0 && !a.isNaN())).select(a, -kInfinity),
                   (r == a).cast<double>(), constant(a, 0)),
      OCCAM_BINARY("log_sum_exp", a.max(b) + softplus(-(a - b).abs()), simd::exp(a - r),
                   simd::exp(b - r)),
      // a log(1 + b / a), whose slope by a keeps its digits as a grows.
      OCCAM_BINARY("scaled_log1p", a * simd::log1p(b / a),
                   (b < a).select(-(-b / (a + b)).unaryExpr(&log1p_excess), r / a - b / (a + b)),
                   a / (a + b)),
      // These two are only ever applied to data.
      OCCAM_BINARY("log_wright", a.binaryExpr(b, &log_wright), constant(a, kNaN),
                   constant(a, kNaN)),
      OCCAM_UNARY("log_poisson_peak", a.unaryExpr(&log_poisson_peak), constant(a, kNaN)),
      OCCAM_UNARY("stirling_gap", a.unaryExpr(&stirling_gap), simd::log(a) - a.unaryExpr(&digamma)),
      OCCAM_UNARY("log1m_exp", a.unaryExpr(&log1m_exp), -simd::exp(a - r)),
      OCCAM_UNARY("-", -a, constant(a, -1)),
      OCCAM_UNARY("square", a.square(), 2 * a),
      OCCAM_UNARY("sqrt", a.sqrt(), 0.5 / r),
      OCCAM_UNARY("abs", a.abs(), a.sign()),
      OCCAM_UNARY("exp", simd::exp(a), r),
      OCCAM_UNARY("expm1", a.unaryExpr([](double x) { return std::expm1(x); }), simd::exp(a)),
      OCCAM_UNARY("log", simd::log(a), a.inverse()),
      OCCAM_UNARY("log1p", simd::log1p(a), (1 + a).inverse()),
      OCCAM_UNARY("sin", a.sin(), a.cos()),
      OCCAM_UNARY("cos", a.cos(), -a.sin()),
      OCCAM_UNARY("atan", a.atan(), (1 + a.square()).inverse()),
      OCCAM_UNARY("asinh", a.unaryExpr([](double x) { return std::asinh(x); }),
                  (1 + a.square()).rsqrt()),
      OCCAM_UNARY("tanh", a.tanh(), 1 - r.square()),
      OCCAM_UNARY("plogis", logistic(a), r * logistic(-a)),
      OCCAM_UNARY("softplus", softplus(a), logistic(a)),
      OCCAM_UNARY("pnorm", a.unaryExpr(&normal_cdf), simd::exp(log_normal_density(a))),
      OCCAM_UNARY("log_pnorm", a.unaryExpr(&log_normal_cdf), simd::exp(log_normal_density(a) - r)),
      OCCAM_UNARY("lgamma", (a > 0).select(a.unaryExpr(&log_gamma_of_count), kNaN),
                  a.unaryExpr(&digamma)),
  };
  return table;
}

}  // namespace

Block careful_product(const Block& a, const Block& b) {
  Block result = a * b;
  if (std::isnan(simd::sum(result))) {
    result = ((a == 0 && b.isInf()) || (b == 0 && a.isInf())).select(0.0, result);
  }
  return result;
}

const Operation& find_operation(const std::string& name, int arity) {
  for (const Operation& operation : operations()) {
    if (operation.arity == arity && name == operation.name) return operation;
  }
  throw std::invalid_argument("A tape has no operation called " + name + ".");
}

}  // namespace occam
