#!/usr/bin/env bash
# Runs the tests under GCC's AddressSanitizer and UBSan, and the threaded ones under
# ThreadSanitizer. With an argument, "address" or "thread", only that one. Linux only.
set -euo pipefail
cd "$(dirname "$0")/.."
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Arguments: the sanitizers, their run-time library, and a pattern for the test files.
run() {
  local work=$scratch/$2
  mkdir -p "$work/library" "$work/occam"
  git ls-files --cached --others --exclude-standard | xargs cp --parents -t "$work/occam"
  # Turning NDEBUG off would do this too, but then Rcpp aborts where it should raise an error.
  echo '#define eigen_assert(x) ((x) ? (void)0 : __builtin_trap())' >"$work/assert.h"
  cat >"$work/Makevars" <<FLAGS
CXX17FLAGS = -O1 -g1 -fno-omit-frame-pointer -fsanitize=$1 -fno-sanitize-recover=all -include $work/assert.h -w
SHLIB_CXX17LDFLAGS = -shared -fsanitize=$1
FLAGS
  R_MAKEVARS_USER=$work/Makevars MAKEFLAGS=${MAKEFLAGS:--j2} \
    R CMD INSTALL --no-test-load --no-docs --no-byte-compile -l "$work/library" "$work/occam" >"$work/log" 2>&1 ||
    { cat "$work/log"; exit 1; }
  # R itself is not instrumented, so the library is preloaded: into R, and not its shell script.
  # ThreadSanitizer needs an address space that is not randomised.
  R_LIBS=$work/library:$PWD/.library:${R_LIBS:-} NOT_CRAN=false ASAN_OPTIONS=detect_leaks=0 \
    TSAN_OPTIONS=halt_on_error=1:die_after_fork=0 UBSAN_OPTIONS=print_stacktrace=1 \
    R CMD setarch --addr-no-randomize \
    env LD_PRELOAD="$(g++ -print-file-name="$2.so") $(g++ -print-file-name=libstdc++.so)" \
    "$(R RHOME)/bin/exec/R" --no-echo --no-restore -e "Sys.unsetenv('LD_PRELOAD')" \
    -e "testthat::test_dir('$work/occam/tests/testthat','$3','check',package='occam',load_package='installed')"
}

[[ ${1:-address} != address ]] || run address,undefined libasan .
[[ ${1:-thread} != thread ]] || run thread libtsan 'runtime|jzs|kfold$|fit-bayes$|waic|overfitting|ridge|lme4|group-effects|multilevel-s'
