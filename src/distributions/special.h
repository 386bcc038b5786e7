// Special functions that any thread may call.
#pragma once

namespace occam {

double log_gamma(double x);
double digamma(double x);

// log(x!), from a table for small whole numbers.
double log_factorial(double x);

// x log(x) - x - log_gamma(x) for x > 0, without the cancellation at large x.
double stirling_gap(double x);

// log(Gamma(a + n) / (Gamma(a) a^n)) and its derivative by a, which both vanish as a grows.
double log_rising_excess(double a, double n);
double log_rising_excess_slope(double a, double n);

// The standard normal distribution function, and its logarithm accurate in both tails.
double normal_cdf(double x);
double log_normal_cdf(double x);

}  // namespace occam
