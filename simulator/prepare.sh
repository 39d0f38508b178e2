# Sourced by ./simulate, in a subshell, when HIP or the simulator is missing or out of date.
. "$root/simulator/debian/fetch.sh"

install_hip() {
  case ${1##*/hip-} in
    7) install_from_debian "$1" 7 experimental sid ;;
    6.4) install_from_debian "$1" 6 forky ;;
    *) conda_create "$1" "hip-runtime-amd=${1##*/hip-}" && link_by_name "$1" ;;
  esac
}

# The whole lib folder on LD_LIBRARY_PATH would replace libtinfo, libcurl and more in every program. This folder has only
# HIP, the C++ runtime that it was built for, and those of its other dependencies that the system lacks.
link_by_name() {
  local lib=$1/lib links=$1/by-name system name
  system=$(PATH=$PATH:/sbin ldconfig -p)
  mkdir "$links" && ln -sr "$lib"/lib{amdhip64,hiprtc,hiprtc-builtins,amd_comgr,stdc++,gcc_s}.so* "$links" || return
  for name in $(LD_LIBRARY_PATH=$lib ldd "$lib"/lib{amdhip64,hiprtc,amd_comgr}.so | awk '$2 == "=>" { print $1 }'); do
    if [[ -e $lib/$name && ! -e $links/$name && $name != libhsa* && $system != *$'\t'"$name "* ]]; then
      ln -sr "$lib/$name" "$links/$name"
    fi
  done
}

build_simulator() {
  local work=$cache/simulator-build library name
  need make make
  need g++ g++
  echo "simulate: building the simulator"
  rm -rf "$work"
  mkdir -p "$work" "$simulator"
  touch "$work/ready" # Dated before the build, so that a source edited meanwhile still counts as newer.
  make -s -j "$(nproc)" -C "$root/simulator" BUILD=../.cache/simulator-build HIP_PREFIX="$1" ||
    fail "the simulator does not compile with the HSA headers in $1/include"
  for library in "$work"/*.so.*; do
    name=${library##*/}
    mv "$library" "$simulator" # A rename, so programs that are running keep the old file.
    [[ -L $simulator/${name%.*} ]] || ln -s "$name" "$simulator/${name%.*}"
  done
  mv "$work/ready" "$simulator"
  rm -rf "$work"
}

unset LD_PRELOAD
hip_is_ready "$prefix" || once "$prefix" install_hip "$prefix"

need flock util-linux
mkdir -p "$cache"
exec 8>"$simulator.lock"
flock 8
if ! simulator_is_ready; then
  hip_prefix # One build, with the default HIP's headers, serves every release.
  hip_is_ready "$prefix" || once "$prefix" install_hip "$prefix"
  build_simulator "$prefix"
fi
