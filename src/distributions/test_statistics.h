// The distributions of t, F and chi-square statistics, for any size of statistic or sample.
#pragma once

#include "base/root.h"

namespace occam {

// Accurate however far into the lower tail.
double log_student_cdf(double t, double df);

// Confidence intervals with equal tails (Steiger, 2004), for the mean of the normal numerator of t
// and for the noncentrality of F. An infinite `df2` makes `df1 * f` a chi-square.
Interval t_noncentrality(double t, double df, double level);
Interval f_noncentrality(double f, double df1, double df2, double level);

}  // namespace occam
