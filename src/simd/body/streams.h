// Kernels over arrays of any length.

// out = Function(inputs...), element by element.
template <auto Function, class... Inputs>
OCCAM_INLINE void zip(Size n, double* out, Inputs... inputs) {
  Size i = 0;
  for (; i + kLanes <= n; i += kLanes) store(Function(load(inputs + i)...), out + i);
  if (i < n) store(Function(load(inputs + i, n - i)...), out + i, n - i);
}

template <Pack (*Function)(Pack)>
OCCAM_TARGET void map(const double* x, Size n, double* out) {
  zip<Function>(n, out, x);
}

// These take the odds first, since loops with short chains of dependence overlap better.
OCCAM_TARGET inline void logistic(const double* x, Size n, double* p, double* q) {
  map<odds_pack>(x, n, q);
  zip<logistic_pack>(n, p, x, q);
  zip<complement_pack>(n, q, x, q);
}

OCCAM_TARGET inline void logistic_loss(const double* x, const double* y, const double* weight,
                                       Size n, double* out) {
  map<odds_pack>(x, n, out);
  zip<logistic_loss_pack>(n, out, x, out, y, weight);
}

OCCAM_TARGET inline void mix(const double* share, const double* a, const double* b, Size n,
                             double* out) {
  zip<mix_pack>(n, out, share, a, b);
}

OCCAM_TARGET inline void add_scaled(const double* x, double factor, Size n, double* sums) {
  Size i = 0;
  for (; i + kLanes <= n; i += kLanes) store(load(sums + i) + factor * load(x + i), sums + i);
  for (; i < n; ++i) sums[i] += factor * x[i];
}

OCCAM_TARGET inline void affine(const double* x, double factor, double addend, Size n,
                                double* out) {
  Size i = 0;
  for (; i + kLanes <= n; i += kLanes) store(factor * load(x + i) + addend, out + i);
  for (; i < n; ++i) out[i] = factor * x[i] + addend;
}

OCCAM_TARGET inline void rotate(double cosine, double sine, Size n, double* x, double* y) {
  Size i = 0;
  for (; i + kLanes <= n; i += kLanes) {
    const Pack first = load(x + i);
    store(cosine * first + sine * load(y + i), x + i);
    store(cosine * load(y + i) - sine * first, y + i);
  }
  for (; i < n; ++i) {
    const double first = x[i];
    x[i] = cosine * first + sine * y[i];
    y[i] = cosine * y[i] - sine * first;
  }
}

OCCAM_TARGET inline void shift(const double* x, Size n, double centre, double* out) {
  Size i = 0;
  for (; i + kLanes <= n; i += kLanes) {
    __builtin_prefetch(x + n + i, 0, 2);
    store(load(x + i) - centre, out + i);
  }
  for (; i < n; ++i) out[i] = x[i] - centre;
}

OCCAM_TARGET inline double sum(const double* x, Size n) {
  Pack sums[4] = {};
  Size i = 0;
  for (; i + 4 * kLanes <= n; i += 4 * kLanes) {
    OCCAM_UNROLL
    for (Size k = 0; k < 4; ++k) sums[k] += load(x + i + k * kLanes);
  }
  double result = total((sums[0] + sums[1]) + (sums[2] + sums[3]));
  for (; i < n; ++i) result += x[i];
  return result;
}

OCCAM_TARGET inline double dot(const double* x, const double* y, Size n) {
  double result = packed_dot(x, y, n - n % kRowMultiple);
  for (Size i = n - n % kRowMultiple; i < n; ++i) result += x[i] * y[i];
  return result;
}

OCCAM_TARGET inline double sum_inverses(const double* x, Size n) {
  Pack sums{};
  Size i = 0;
  for (; i + kLanes <= n; i += kLanes) sums += 1.0 / load(x + i);
  double result = total(sums);
  for (; i < n; ++i) result += 1 / x[i];
  return result;
}

OCCAM_TARGET inline void extremes(const double* x, Size n, double* least, double* greatest) {
  Pack low = broadcast(kInf);
  Pack high = -low;
  Pack poison{};  // 0 * x is NaN unless x is finite
  Size i = 0;
  for (; i + kLanes <= n; i += kLanes) {
    const Pack values = load(x + i);
    low = values < low ? values : low;
    high = values > high ? values : high;
    poison += values * 0.0;
  }
  double failure = total(poison);
  *least = kInf;
  *greatest = -kInf;
  for (Size lane = 0; lane < kLanes; ++lane) {
    *least = std::min<double>(*least, low[lane]);
    *greatest = std::max<double>(*greatest, high[lane]);
  }
  for (; i < n; ++i) {
    *least = std::min(*least, x[i]);
    *greatest = std::max(*greatest, x[i]);
    failure += x[i] * 0.0;
  }
  *least += failure;
  *greatest += failure;
}
