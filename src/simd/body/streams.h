// Kernels over arrays of any length.

template <Pack (*Function)(Pack)>
OCCAM_TARGET void map(const double* x, Size n, double* out) {
  Size i = 0;
  for (; i + kLanes <= n; i += kLanes) store(Function(load(x + i)), out + i);
  if (i < n) store(Function(load(x + i, n - i)), out + i, n - i);
}

template <PackPair (*Function)(Pack)>
OCCAM_INLINE void map_lanes_to_pair(const double* x, Size count, double* first, double* second) {
  const PackPair pair = Function(load(x, count));
  store(pair.first, first, count);
  store(pair.second, second, count);
}

template <PackPair (*Function)(Pack)>
OCCAM_TARGET void map_to_pair(const double* x, Size n, double* first, double* second) {
  Size i = 0;
  for (; i + kLanes <= n; i += kLanes) {
    map_lanes_to_pair<Function>(x + i, kLanes, first + i, second + i);
  }
  if (i < n) map_lanes_to_pair<Function>(x + i, n - i, first + i, second + i);
}

OCCAM_INLINE Pack share_of(Pack share, Pack x) {
  const Pack finite = absolute(x) == kInf ? Pack{} : x;
  return share * (share == 0.0 ? finite : x);
}

OCCAM_INLINE Pack mix_pack(Pack share, Pack a, Pack b) {
  return share_of(share, a) + share_of(1.0 - share, b);
}

OCCAM_TARGET inline void mix(const double* share, const double* a, const double* b, Size n,
                             double* out) {
  Size i = 0;
  for (; i + kLanes <= n; i += kLanes) {
    store(mix_pack(load(share + i), load(a + i), load(b + i)), out + i);
  }
  const Size rest = n - i;
  if (rest == 0) return;
  store(mix_pack(load(share + i, rest), load(a + i, rest), load(b + i, rest)), out + i, rest);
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
  Pack even{};
  Pack odd{};
  Size i = 0;
  for (; i + 2 * kLanes <= n; i += 2 * kLanes) {
    even += load(x + i);
    odd += load(x + i + kLanes);
  }
  double result = total(even + odd);
  for (; i < n; ++i) result += x[i];
  return result;
}

OCCAM_TARGET inline double dot(const double* x, const double* y, Size n) {
  double result = packed_dot(x, y, n - n % kRowMultiple);
  for (Size i = n - n % kRowMultiple; i < n; ++i) result += x[i] * y[i];
  return result;
}

OCCAM_TARGET inline double magnitude(const double* x, Size n) {
  Pack largest{};
  Pack poison{};  // 0 * x is NaN unless x is finite
  for (Size i = 0; i < n; i += kLanes) {
    const Pack size = absolute(i + kLanes <= n ? load(x + i) : load(x + i, n - i));
    largest = size > largest ? size : largest;
    poison += size * 0.0;
  }
  double result = 0;
  for (Size lane = 0; lane < kLanes; ++lane) result = std::max<double>(result, largest[lane]);
  return result + total(poison);
}
