// The Bayes factor of a t statistic, under a Cauchy prior on the effect size (Rouder et al., 2009).
#pragma once

#include "score/g_prior.h"

namespace occam {

// `information` is as in SingleEffect, and the rule must be for one degree of freedom. H1 has only
// the positive effects if `side` is 1, the negative ones if it is -1, and both if it is 0.
double log_t_factor(double t, double df, double information, int side, GRule& rule);

// The t^2 at which the two-sided factor, which rises with it, reaches exp(log_factor). It is 0 if
// the factor is never less.
double critical_t_squared(double log_factor, double df, double information, GRule& rule);

}  // namespace occam
