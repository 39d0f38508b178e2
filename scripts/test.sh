# Sourced by ./dev test. A check that this machine cannot run prints "Not run: NAME needs WHAT", from any language.

# Also on the newest releases, of which simulator/check has reported any fault.
check_probe() {
  make -s -j2 -C "$root/agent" check
  local version
  for version in 6.4 7; do
    if HIP_VERSION=$version "$root/simulator/simulate" true; then
      HIP_VERSION=$version make -s -j2 -C "$root/agent" check ONLY=real_hip
    else
      echo "Not run: agent/src/test/c/real_hip_test.c needs HIP $version, which cannot be had here"
    fi
  done
}

check_on_a_gpu() {
  if [[ -w /dev/nvidiactl ]]; then
    "$root/scripts/gpu-bundle"
    OLD_JAVA_HOME=$("$root/scripts/jdk" 8) "$root/target/hiptrace-gpu/run" check
  else
    basename -s .java "$root"/it-tests/src/test/java/dev/hiptrace/it/cuda/*Check.java |
      sed 's/.*/Not run: & needs an NVIDIA GPU; docs\/cuda.md says how to run it/'
  fi
}

# Now, because a test gives the programs that it starts little time.
fetch_for_tests() {
  local release
  for release in 8 11 17 21; do "$root/scripts/jdk" $release >/dev/null; done
  if ! command -v strace >/dev/null; then
    conda_once "$cache/strace" strace=6.19
    PATH=$PATH:$cache/strace/bin
  fi
}

check_all() {
  fetch_for_tests
  clang_format --dry-run -Werror
  maven -q spotless:check
  "$root/simulator/check"
  check_probe
  # The integration tests use the built product. Cleaning makes the linter see every file.
  build -q -Plint -DskipTests clean
  "$root/scripts/archives"
  maven -q -pl it-tests clean
  maven -Plint verify
  check_on_a_gpu
}

# name_not_run LOG
name_not_run() {
  local lines
  lines=$(sed -n 's/.*Not run: //p' "$1" | sort -u)
  [[ $lines ]] || return 0
  printf 'dev: these tests did not run:\n%s\n' "$lines" >&2
  # No machine can be sure of a GPU, or of what Debian's rolling suites hold.
  if [[ ${HIPTRACE_RUN_ALL_TESTS:-} ]] && grep -qvE 'needs (an NVIDIA GPU|HIP .*, which cannot be had)' <<<"$lines"; then
    fail "HIPTRACE_RUN_ALL_TESTS is set, so only tests that need a GPU or a release of HIP may be left out"
  fi
}

run_tests() {
  log=$(mktemp)
  trap 'rm -f "$log"' EXIT
  check_all 2>&1 | tee "$log"
  name_not_run "$log"
}
