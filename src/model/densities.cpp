// Terms are grouped so that what does not vary by row is computed once, and so that large counts
// and shapes do not cancel.
#include "model/densities.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace occam {
namespace {

Term log1p(Term a) { return a.tape->apply("log1p", a); }
Term log_complement(Term a) { return a.tape->apply("log1m_exp", a); }
Term lgamma(Term a) { return a.tape->apply("lgamma", a); }
Term pow(Term a, Term b) { return a.tape->apply("^", a, b); }
Term softplus(Term a) { return a.tape->apply("softplus", a); }
Term equals(Term a, Index k) {
  return a.tape->apply("==", a, a.tape->constant(static_cast<double>(k)));
}
Term is_zero(Term a) { return equals(a, 0); }
Term rising_excess(Term a, Term n) { return a.tape->apply("log_rising_excess", a, n); }

Term normal(Term x, Term mean, Term sd) {
  const Term factor = sd.tape->constant(-0.5) / square(sd);
  return square(x - mean) * factor - (log(sd) + 0.5 * std::log(2 * kPi));
}

Term lognormal(Term x, Term mean, Term sd) { return normal(log(x), mean, sd) - log(x); }

Term uniform(Term /*x*/, Term lower, Term upper) { return -log(upper - lower); }

Term student_t(Term x, Term df, Term location, Term scale) {
  const Term half = 0.5 * df;
  const Term constant =
      rising_excess(half, x.tape->constant(0.5)) - 0.5 * std::log(2 * kPi) - log(scale);
  return constant - (half + 0.5) * log1p(square(x - location) / (df * square(scale)));
}

Term logistic(Term x, Term location, Term scale) {
  const Term z = (x - location) / scale;
  return z - 2 * softplus(z) - log(scale);
}

Term laplace(Term x, Term location, Term scale) {
  return -x.tape->apply("abs", x - location) / scale - log(2 * scale);
}

// Of minima: the logarithm of a Weibull variable.
Term extreme_value(Term x, Term location, Term scale) {
  const Term z = (x - location) / scale;
  return z - exp(z) - log(scale);
}

Term weibull(Term x, Term shape, Term scale) {
  return extreme_value(log(x), log(scale), x.tape->constant(1) / shape) - log(x);
}

Term gamma(Term x, Term shape, Term rate) {
  const Term inverse_mean = rate / shape;
  const Term ratio = x * inverse_mean;
  return (shape - 1) * log(ratio) + shape * (1 - ratio) +
         (x.tape->apply("stirling_gap", shape) + log(inverse_mean));
}

Term inverse_gamma(Term x, Term shape, Term scale) {
  return gamma(x.tape->constant(1) / x, shape, scale) - 2 * log(x);
}

Term inverse_gaussian(Term x, Term mean, Term shape) {
  return 0.5 * (log(shape) - std::log(2 * kPi) - 3 * log(x) - shape * square(x / mean - 1) / x);
}

Term beta(Term x, Term a, Term b) {
  return (lgamma(a + b) - lgamma(a) - lgamma(b)) + (a - 1) * log(x) + (b - 1) * log1p(-x);
}

// A symmetric beta distribution on (-1, 1).
Term partial_correlation(Term x, Term shape) {
  return beta(0.5 * (x + 1), shape, shape) - std::log(2);
}

// A Poisson sum of gamma variables, for a power between 1 and 2 (Dunn and Smyth, 2005). At 0 it is
// a probability.
Term tweedie(Term x, Term mean, Term dispersion, Term power) {
  const Term shape = (2 - power) / (power - 1);
  const Term positive = x + is_zero(x);
  const Term log_z =
      shape * log(positive / (power - 1)) - (shape + 1) * log(dispersion) - log(2 - power);
  const Term series = x.tape->apply("log_wright", log_z, shape) - log(positive);
  const Term kernel = x * pow(mean, 1 - power) / (1 - power) - pow(mean, 2 - power) / (2 - power);
  return kernel / dispersion + (1 - is_zero(x)) * series;
}

Term binomial(Term x, Term size, Term chance) {
  const Term failures = size - x;
  const Term ways = lgamma(size + 1) - lgamma(x + 1) - lgamma(failures + 1);
  return ways + x * log(chance) + failures * log1p(-chance);
}

// The chance has a beta distribution whose two shapes add up to `precision`.
Term beta_binomial(Term x, Term size, Term chance, Term precision) {
  return binomial(x, size, chance) + rising_excess(chance * precision, x) +
         rising_excess((1 - chance) * precision, size - x) - rising_excess(precision, size);
}

Term poisson(Term x, Term mean) {
  const Term zero = is_zero(x);
  const Term divisor = x + zero;
  const Term ratio = mean / divisor;
  return x * log(ratio) + divisor * ((1 - zero) - ratio) + x.tape->apply("log_poisson_peak", x);
}

// Consul's, with variance mean / (1 - lambda)^2 and mean rate / (1 - lambda).
Term generalised_poisson(Term x, Term rate, Term lambda) {
  const Term total = rate + lambda * x;
  return poisson(x, total) + log(rate / total);
}

Term negative_binomial(Term x, Term size, Term mean) {
  // Grouped to become the Poisson's terms, with nothing cancelling, as the size grows.
  const Term ways = rising_excess(size, x) - lgamma(x + 1);
  return ways + x * (log(mean) - log1p(mean / size)) - x.tape->apply("scaled_log1p", size, mean);
}

// The next three modify the `log_density` of x under another distribution.
Term zero_inflated(Term x, Term chance, Term log_density) {
  return x.tape->apply("log_sum_exp", log(chance) + log(is_zero(x)), log1p(-chance) + log_density);
}

Term zero_truncated(Term x, Term log_density, Term log_density_at_zero) {
  return log_density - log_complement(log_density_at_zero) + log(1 - is_zero(x));
}

Term hurdle(Term x, Term chance_of_zero, Term log_density) {
  const Term zero = is_zero(x);
  return zero * log(chance_of_zero) + (1 - zero) * (log1p(-chance_of_zero) + log_density);
}

Term zero_inflated_poisson(Term x, Term chance, Term mean) {
  return zero_inflated(x, chance, poisson(x, mean));
}

Term zero_inflated_binomial(Term x, Term chance_of_zero, Term size, Term chance) {
  return zero_inflated(x, chance_of_zero, binomial(x, size, chance));
}

// An ordered category or a censored time, from the distribution function at its two ends.
Term interval(Term at_lower, Term at_upper) {
  const Term log_upper = log(at_upper);
  return log_upper + log_complement(log(at_lower) - log_upper);
}

Term flat_in_the_log(Term x) { return -log(x); }

using Terms = const std::vector<Term>&;

// Of a category from 1, a linear predictor and the cutpoints. The difference of two logistic
// functions is a product, in which nothing cancels.
Term ordered_logit(Terms a) {
  const Term x = a[0];
  const Index last = length(a) - 1;
  Term upper = equals(x, 1) * a[2];
  Term lower = equals(x, 2) * a[2];
  Term width = x.tape->constant(0);
  for (Index k = 2; k < last; ++k) {
    upper = upper + equals(x, k) * a[k + 1];
    lower = lower + equals(x, k + 1) * a[k + 1];
    width = width + equals(x, k) * log_complement(a[k] - a[k + 1]);
  }
  return width - (1 - equals(x, last)) * softplus(a[1] - upper) -
         (1 - equals(x, 1)) * softplus(lower - a[1]);
}

Term ordered_logit_mean(Terms a) {
  Term mean = a[0].tape->constant(1);
  for (Index k = 2; k < length(a); ++k) mean = mean + mean.tape->apply("plogis", a[1] - a[k]);
  return mean;
}

// Of a category from 1, and weights in proportion to the chances.
Term total_weight(Terms a) {
  Term total = a[1];
  for (Index k = 2; k < length(a); ++k) total = total + a[k];
  return total;
}

Term categorical(Terms a) {
  Term sum = -log(total_weight(a));
  for (Index k = 1; k < length(a); ++k) sum = sum + equals(a[0], k) * log(a[k]);
  return sum;
}

Term categorical_mean(Terms a) {
  Term sum = a[1];
  for (Index k = 2; k < length(a); ++k) sum = sum + static_cast<double>(k) * a[k];
  return sum / total_weight(a);
}

// Infinite unless the shape is over 1.
Term inverse_gamma_mean(Terms a) {
  return a[2] / a[1].tape->apply("pmax", a[1] - 1, a[1].tape->constant(0));
}

Term weibull_mean(Terms a) { return a[2] * exp(lgamma(a[1].tape->constant(1) / a[1] + 1)); }

struct Density {
  const char* name;
  Index arity;  // x included
  Term (*log_density)(Terms);
  Term (*mean)(Terms);  // null for those that alist() does not name
  bool takes_more = false;

  bool takes(Index count) const { return count == arity || (takes_more && count > arity); }
};

template <auto f, std::size_t... k>
Term unpack(Terms arguments, std::index_sequence<k...>) {
  return f(arguments[k]...);
}

template <auto f, Index arity>
constexpr Density row(const char* name, Term (*mean)(Terms) = nullptr) {
  return {name, arity, [](Terms a) { return unpack<f>(a, std::make_index_sequence<arity>()); },
          mean};
}

const Density* find_density(const std::string& name) {
  static const std::vector<Density> table = {
      row<normal, 3>("normal", [](Terms a) { return a[1]; }),
      row<lognormal, 3>("lognormal", [](Terms a) { return exp(a[1] + 0.5 * square(a[2])); }),
      row<uniform, 3>("uniform", [](Terms a) { return 0.5 * (a[1] + a[2]); }),
      row<student_t, 4>("student t", [](Terms a) { return a[2]; }),
      row<gamma, 3>("gamma", [](Terms a) { return a[1] / a[2]; }),
      row<beta, 3>("beta", [](Terms a) { return a[1] / (a[1] + a[2]); }),
      row<binomial, 3>("binomial", [](Terms a) { return a[1] * a[2]; }),
      row<poisson, 2>("poisson", [](Terms a) { return a[1]; }),
      row<negative_binomial, 3>("negative binomial", [](Terms a) { return a[2]; }),
      row<logistic, 3>("logistic", [](Terms a) { return a[1]; }),
      row<laplace, 3>("laplace", [](Terms a) { return a[1]; }),
      row<weibull, 3>("weibull", weibull_mean),
      row<inverse_gamma, 3>("inverse gamma", inverse_gamma_mean),
      row<zero_inflated_poisson, 3>("zero-inflated poisson",
                                    [](Terms a) { return (1 - a[1]) * a[2]; }),
      row<zero_inflated_binomial, 4>("zero-inflated binomial",
                                     [](Terms a) { return (1 - a[1]) * a[2] * a[3]; }),
      {"ordered logit", 3, ordered_logit, ordered_logit_mean, true},
      {"categorical", 3, categorical, categorical_mean, true},
      row<partial_correlation, 2>("partial correlation"),
      row<extreme_value, 3>("extreme value"),
      row<inverse_gaussian, 3>("inverse gaussian"),
      row<tweedie, 4>("tweedie"),
      row<beta_binomial, 4>("beta binomial", [](Terms a) { return a[1] * a[2]; }),
      row<generalised_poisson, 3>("generalised poisson"),
      row<zero_inflated, 3>("zero inflated"),
      row<zero_truncated, 3>("zero truncated"),
      row<hurdle, 3>("hurdle"),
      row<interval, 2>("interval"),
      row<flat_in_the_log, 1>("flat in the log"),
  };
  const auto found = std::find_if(table.begin(), table.end(),
                                  [&](const Density& density) { return name == density.name; });
  return found == table.end() ? nullptr : &*found;
}

Term evaluate(Term (*Density::*part)(Terms), const std::string& name, Terms arguments) {
  const Density* density = find_density(name);
  if (density == nullptr || !density->takes(length(arguments)) || density->*part == nullptr) {
    throw std::invalid_argument("There is no distribution called " + name + ".");
  }
  return (density->*part)(arguments);
}

}  // namespace

bool is_distribution(const std::string& name) { return find_density(name) != nullptr; }

Term log_density(const std::string& distribution, const std::vector<Term>& arguments) {
  return evaluate(&Density::log_density, distribution, arguments);
}

Term expectation(const std::string& distribution, const std::vector<Term>& arguments) {
  return evaluate(&Density::mean, distribution, arguments);
}

}  // namespace occam
