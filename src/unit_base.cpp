// Written by tools/generate.R.
#include "base/executor.cpp"
#include "base/random.cpp"
#include "base/root.cpp"
