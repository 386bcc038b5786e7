// Written by tools/generate.R.
#include "distributions/binomial.cpp"
#include "distributions/family.cpp"
#include "distributions/gamma.cpp"
#include "distributions/gaussian.cpp"
#include "distributions/link.cpp"
#include "distributions/pareto.cpp"
#include "distributions/poisson.cpp"
#include "distributions/special.cpp"
