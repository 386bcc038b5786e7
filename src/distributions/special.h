// Special functions that any thread may call.
#pragma once

namespace occam {

double log_gamma(double x);
double digamma(double x);

// log(x!), from a table for small whole numbers.
double log_factorial(double x);

// x log(x) - x - log_gamma(x) for x > 0, without the cancellation at large x.
double stirling_gap(double x);

// The log probability of a Poisson count when the mean equals it.
double log_poisson_peak(double count);

// The maximum-likelihood dispersion, 1 / shape, of a Gamma model whose mean deviance is given.
double gamma_dispersion(double mean_deviance);

// log(1 + x) - x and log(1 - exp(x)), accurate near 0.
double log1p_excess(double x);
double log1m_exp(double x);

// The log of the sum over j > 0 of z^j / (j! Gamma(j shape)).
double log_wright(double log_z, double shape);

// log(Gamma(a + n) / (Gamma(a) a^n)) and its derivative by a, which both vanish as a grows.
double log_rising_excess(double a, double n);
double log_rising_excess_slope(double a, double n);

// The standard normal distribution function, and its logarithm accurate in both tails.
double normal_cdf(double x);
double log_normal_cdf(double x);
double normal_quantile(double p);

}  // namespace occam
