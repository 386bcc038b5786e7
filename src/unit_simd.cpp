// Written by tools/generate.R.
#include "simd/kernels.cpp"
