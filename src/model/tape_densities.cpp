// Densities as tape expressions, so that their derivatives by every argument come with them.
// Terms are grouped so that what does not vary by row is computed once.
#include <cmath>
#include <stdexcept>

#include "model/tape.h"

namespace occam {
namespace {

Term operator+(Term a, Term b) { return a.tape->apply("+", a, b); }
Term operator-(Term a, Term b) { return a.tape->apply("-", a, b); }
Term operator*(Term a, Term b) { return a.tape->apply("*", a, b); }
Term operator/(Term a, Term b) { return a.tape->apply("/", a, b); }
Term operator-(Term a) { return a.tape->apply("-", a); }
Term operator+(Term a, double b) { return a + a.tape->constant(b); }
Term operator*(double a, Term b) { return b.tape->constant(a) * b; }
Term log(Term a) { return a.tape->apply("log", a); }
Term log1p(Term a) { return a.tape->apply("log1p", a); }
Term lgamma(Term a) { return a.tape->apply("lgamma", a); }
Term square(Term a) { return a.tape->apply("square", a); }

Term normal(Term x, Term mean, Term sd) {
  const Term factor = sd.tape->constant(-0.5) / square(sd);
  return square(x - mean) * factor - (log(sd) + 0.5 * std::log(2 * kPi));
}

Term student_t(Term x, Term df, Term location, Term scale) {
  const Term power = 0.5 * (df + 1);
  const Term constant = lgamma(power) - lgamma(0.5 * df) - 0.5 * log(kPi * df) - log(scale);
  return constant - power * log1p(square(x - location) / (df * square(scale)));
}

Term gamma(Term x, Term shape, Term rate) {
  return (shape * log(rate) - lgamma(shape)) + (shape + -1) * log(x) - rate * x;
}

Term beta(Term x, Term a, Term b) {
  return (lgamma(a + b) - lgamma(a) - lgamma(b)) + (a + -1) * log(x) + (b + -1) * log1p(-x);
}

Term binomial(Term x, Term size, Term chance) {
  const Term failures = size - x;
  const Term ways = lgamma(size + 1) - lgamma(x + 1) - lgamma(failures + 1);
  return ways + x * log(chance) + failures * log1p(-chance);
}

Term poisson(Term x, Term mean) { return x * log(mean) - mean - lgamma(x + 1); }

Term negative_binomial(Term x, Term size, Term mean) {
  // Grouped to become the Poisson's terms, with nothing cancelling, as the size grows.
  const Term ways = x.tape->apply("log_rising_excess", size, x) - lgamma(x + 1);
  return ways + x * log(mean) - (x + size) * log1p(mean / size);
}

}  // namespace

Term log_density(const std::string& distribution, const std::vector<Term>& arguments) {
  const auto is = [&](const char* name, Index parameters) {
    return distribution == name && length(arguments) == parameters + 1;
  };
  const std::vector<Term>& a = arguments;
  if (is("normal", 2)) return normal(a[0], a[1], a[2]);
  if (is("lognormal", 2)) return normal(log(a[0]), a[1], a[2]) - log(a[0]);
  if (is("uniform", 2)) return -log(a[2] - a[1]);
  if (is("student t", 3)) return student_t(a[0], a[1], a[2], a[3]);
  if (is("gamma", 2)) return gamma(a[0], a[1], a[2]);
  if (is("beta", 2)) return beta(a[0], a[1], a[2]);
  if (is("binomial", 2)) return binomial(a[0], a[1], a[2]);
  if (is("poisson", 1)) return poisson(a[0], a[1]);
  if (is("negative binomial", 2)) return negative_binomial(a[0], a[1], a[2]);
  if (is("flat in the log", 0)) return -log(a[0]);
  throw std::invalid_argument("There is no distribution called " + distribution + ".");
}

}  // namespace occam
