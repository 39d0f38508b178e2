# Sourced by prepare.sh. Takes a release of HIP from Debian's rolling suites, without root and without installing it.

# The suites change, and not every machine has them. Tests tell that from a fault by this exit code.
unavailable() {
  echo "simulate: HIP $HIP_VERSION cannot be had here: $*" >&2
  exit 69
}

# The archive from which this machine gets its own release of Debian.
debian_mirror() {
  local codename
  codename=$(. /etc/os-release && echo "${VERSION_CODENAME:-}")
  apt-get indextargets --no-release-info --format '$(RELEASE) $(COMPONENT) $(REPO_URI)' |
    awk -v codename="$codename" '($1 == codename || $1 ~ /^(old)*stable$|^(testing|unstable|sid)$/) && $2 == "main" {
      if (!found++) print $3
    }'
}

# download_packages FOLDER MAJOR SUITE...: apt keeps all its state in the folder. The first suite is preferred.
download_packages() {
  local work=$1 major=$2 keyring=/usr/share/keyrings/debian-archive-keyring.gpg mirror suite
  command -v apt-get >/dev/null && [[ -e $keyring ]] || unavailable "it comes from Debian, and needs apt and $keyring"
  mirror=$(debian_mirror)
  [[ $mirror ]] || unavailable "apt's configuration names no mirror of Debian"

  mkdir -p "$work"/{lists,archives}/partial "$work/none" && touch "$work/status" || exit
  for suite in "${@:3}"; do echo "deb [arch=amd64 signed-by=$keyring] $mirror $suite main"; done >"$work/sources.list"
  cat >"$work/apt.conf" <<END
Dir::State "$work"; Dir::State::Lists "$work/lists"; Dir::State::status "$work/status"; Dir::Cache "$work";
Dir::Etc::SourceList "$work/sources.list"; Dir::Etc::SourceParts "$work/none";
Dir::Etc::Preferences "$work/none/preferences"; Dir::Etc::PreferencesParts "$work/none";
Debug::NoLocking "true"; Acquire::Languages "none"; APT::Update::Error-Mode "any"; APT::Default-Release "$3";
// The machine's own hooks would work on its own lists and packages.
#clear APT::Update::Pre-Invoke;
#clear APT::Update::Post-Invoke;
#clear APT::Update::Post-Invoke-Success;
END
  apt-get -c "$work/apt.conf" -qq update || unavailable "apt cannot read ${*:3} from the mirror"
  apt-get -c "$work/apt.conf" -qq --download-only --no-install-recommends install \
    "libamdhip64-$major" "libhiprtc$major" "libhiprtc-builtins$major" ||
    unavailable "apt cannot get libamdhip64-$major from ${*:3}"
  # The tests read its headers. What it depends on is a whole compiler.
  (cd "$work/archives" && apt-get -c "$work/apt.conf" -qq -o APT::Sandbox::User="$(id -un)" download libamdhip64-dev) ||
    unavailable "apt cannot get libamdhip64-dev from ${*:3}"
}

# unpack_libraries FOLDER LIB: the C library stays the machine's own, and the simulator stands in for ROCr.
unpack_libraries() {
  rm -f "$1"/archives/{libc6_,libc-,libhsa,libclang-common}*.deb
  find "$1/archives" -name '*.deb' -print0 | xargs -0 -P "$(nproc)" -I PACKAGE dpkg-deb -x PACKAGE "$1/files" &&
    mkdir "$2" && mv "$1"/files/usr/lib/x86_64-linux-gnu/*.so.* "$2" &&
    mkdir "$2/../include" && mv "$1/files/usr/include/hip" "$2/../include"
}

# install_from_debian PREFIX MAJOR SUITE...
install_from_debian() {
  local work=$1/apt lib=$1/lib library lacks
  need cc gcc
  echo "simulate: fetching ${1##*/} from Debian into $cache, once"
  download_packages "$work" "${@:2}"
  unpack_libraries "$work" "$lib" || fail "cannot unpack the packages in $work"
  for library in "$lib"/lib{amdhip64,hiprtc,hiprtc-builtins,amd_comgr}.so.?; do
    ln -s "${library##*/}" "${library%.*}" || exit
  done

  # Programs then start as ever. Under Debian's own loader, /proc/self/exe and every child process would be wrong.
  cc -O2 -Wall -Wextra -Werror -o "$work/older_glibc" "$root/simulator/debian/older_glibc.c" &&
    find "$lib" -type f -exec "$work/older_glibc" {} + || exit
  link_by_name "$1" || exit
  lacks=$(LD_LIBRARY_PATH=$1/by-name ldd -r "$1"/by-name/lib{amdhip64,hiprtc,amd_comgr}.so 2>&1 |
    awk '/not found|undefined symbol/ && !/hsa[-_]/ && !found++')
  [[ ! $lacks ]] || unavailable "it needs more than this machine's libraries have: $lacks"
  rm -rf "$work"
}
