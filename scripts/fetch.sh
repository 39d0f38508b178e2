# Sourced by scripts that have set root. Keeps what is fetched in .cache, so that it is fetched once.
cache=$root/.cache

fail() {
  echo "${0##*/}: $*" >&2
  exit 1
}

# need COMMAND PACKAGE
need() {
  command -v "$1" >/dev/null || fail "$1 is missing; install it with: sudo apt-get install $2"
}

# once FOLDER COMMAND...: has the command fill a folder of the cache, unless that has been done.
# One run at a time does the work, and writes the file "ready" last, so an interrupted run is simply done again.
# The command's failure must show in its status, since "set -e" is off wherever the caller tests the result.
once() {
  local folder=$1
  [[ -e $folder/ready ]] || (
    unset LD_PRELOAD
    need flock util-linux
    mkdir -p "$cache" && exec 9>"$folder.lock" && flock 9 || exit
    [[ -e $folder/ready ]] || { rm -rf "$folder" && "${@:2}" && touch "$folder/ready"; }
  ) >&2 </dev/null
}

# conda_create FOLDER ARGUMENT...: makes an environment of conda-forge's packages.
conda_create() {
  local folder=$1 client
  client=$(type -P micromamba mamba conda | head -n 1) || true
  [[ $client ]] || fail "${folder##*/} is missing, and so are micromamba, mamba and conda, which can fetch it;" \
    "install one with: \"\${SHELL}\" <(curl -L micro.mamba.pm/install.sh)"
  echo "${0##*/}: fetching ${folder##*/} from conda-forge into $cache, once"
  "$client" create -q -y -p "$folder" --override-channels -c conda-forge "${@:2}" ||
    fail "$client could not fetch ${*:2} from conda-forge"
}

# conda_once FOLDER ARGUMENT...
conda_once() { once "$1" conda_create "$@"; }
