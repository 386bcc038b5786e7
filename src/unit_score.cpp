// Written by tools/generate.R.
#include "score/bridge.cpp"
#include "score/diagnostics.cpp"
#include "score/held_out.cpp"
#include "score/information.cpp"
#include "score/monte_carlo.cpp"
#include "score/pointwise.cpp"
#include "score/predictive.cpp"
#include "score/stacking.cpp"
