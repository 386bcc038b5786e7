// Written by tools/generate.R.
#include "linalg/least_squares.cpp"
#include "linalg/products.cpp"
#include "linalg/sparse_qr.cpp"
#include "linalg/spectral.cpp"
#include "linalg/streaming_qr.cpp"
#include "linalg/triangle.cpp"
