// Special functions that any thread may call.
#pragma once

namespace occam {

double log_gamma(double x);
double digamma(double x);

// log(x!), from a table for small whole numbers.
double log_factorial(double x);

// x log(x) - x - log_gamma(x) for x > 0, without the cancellation at large x.
double stirling_gap(double x);

// The standard normal distribution function, and its logarithm accurate in both tails.
double normal_cdf(double x);
double log_normal_cdf(double x);

}  // namespace occam
