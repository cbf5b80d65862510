# shellcheck shell=bash
# The ways in which a program gets into $TOOLS. Source it after lib.sh; do not run it.
lock_cache
mkdir -p "$TOOLS/bin"
PATH=$PATH:/usr/sbin:/sbin

# Only root may refresh the system's package lists.
apt_options=()
(( EUID == 0 )) || apt_options=(-o "Dir::State::Lists=$TOOLS/apt" -o "Dir::Cache=$TOOLS/apt")

apt_update() {
  have apt-get || die "$1 must come from apt-get: use Debian or Ubuntu"
  mkdir -p "$TOOLS/apt/partial"
  [[ ${updated:-} ]] || apt-get "${apt_options[@]}" update -qq
  updated=true
}

# A new machine often runs its own updates, which hold the lock.
apt_install() {
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq -o DPkg::Lock::Timeout=300 --no-install-recommends "$@" >/dev/null
}

# system_packages PACKAGE=COMMAND...: installs those whose command is missing.
system_packages() {
  local pair missing=()
  for pair in "$@"; do have "${pair#*=}" || missing+=("${pair%=*}"); done
  (( ${#missing[@]} )) || return 0
  log "installing ${missing[*]}"
  apt_update "${missing[*]}"
  apt_install "${missing[@]}"
}

# unpack FOLDER PACKAGE...: installing these would start a service, or replace the containerd of Docker.
unpack() {
  local work=$TOOLS/$1.partial deb
  [[ ! -d $TOOLS/$1 ]] || return 0
  log "unpacking ${*:2}"
  apt_update "${*:2}"
  rm -rf "$work"
  mkdir "$work"
  (cd "$work" && apt-get "${apt_options[@]}" download -qq -o APT::Sandbox::User=root "${@:2}")
  for deb in "$work"/*.deb; do dpkg -x "$deb" "$work"; done
  rm "$work"/*.deb
  # Older releases keep some programs in /bin.
  [[ ! -d $work/bin ]] || mv "$work"/bin/* "$work/usr/bin"
  mv "$work" "$TOOLS/$1"
}

# libraries_of PACKAGE...: installs what their programs link to, whose names differ between releases.
libraries_of() {
  local libraries
  apt_update "$*"
  mapfile -t libraries < <(apt-cache "${apt_options[@]}" depends "$@" | awk '$1 == "Depends:" && $2 ~ /^lib/ { print $2 }')
  if (( EUID == 0 )); then
    apt_install --no-upgrade "${libraries[@]}"
  else
    log "the tests that run $1 need these packages, which only root can install: ${libraries[*]}"
  fi
}

# conda_prefix FOLDER PACKAGE=VERSION...
conda_prefix() {
  local prefix=$TOOLS/$1 client
  [[ ! -e $prefix/installed ]] || return 0
  client=$(command -v micromamba || command -v mamba || command -v conda) ||
    die "${*:2} must come from conda-forge: put micromamba, mamba or conda on root's PATH"
  log "installing ${*:2}"
  rm -rf "$prefix"
  "$client" create -y -q -p "$prefix" --override-channels -c conda-forge "${@:2}" >/dev/null
  touch "$prefix/installed"
}

need_go() {
  # Both shorten a build: the programs are linked without debug data anyway, and the compiler may use more memory.
  export GOFLAGS="${GOFLAGS:-} -gcflags=all=-dwarf=false" GOGC=400
  have go && return
  conda_prefix go 'go-nocgo>=1.25'
  PATH=$PATH:$TOOLS/go/bin
}

# go_build NAME MODULE VERSION [PACKAGE]: for releases that no package has.
# SUBMODULE names a module inside MODULE, which it only finds through a replace line. TAGS are build tags.
go_build() {
  local dir=$TOOLS/$1-$3
  [[ ! -e $dir/$1 ]] || return 0
  need_go
  log "building $1 $3 (once; this can take minutes)"
  rm -rf "$dir"
  mkdir "$dir"
  # A scratch module, since `go install` refuses modules that have replace lines.
  (
    cd "$dir"
    go mod init tools &&
      { [[ ! ${SUBMODULE:-} ]] || go mod edit -replace "$2/$SUBMODULE=$2/$SUBMODULE@v$3"; } &&
      go get "$2@v$3" &&
      CGO_ENABLED=0 go build -mod=mod -tags "${TAGS:-}" -ldflags '-s -w' -o "$1" "$2${4:+/$4}"
  ) >"$dir/build.log" 2>&1 || die "building $1 failed: $(tail -n 5 "$dir/build.log")"
}

# go_program NAME MODULE VERSION [PACKAGE]: the same, under a stable name.
go_program() {
  go_build "$@"
  link "$1-$3/$1"
}

# cluster_api_manager NAME VERSION [PACKAGE]: the program, and beside it the manifests of its release.
cluster_api_manager() {
  local dir=$TOOLS/$1-$2 module
  go_build "$1" sigs.k8s.io/cluster-api "${@:2}"
  [[ ! -e $dir/components.yaml ]] || return 0
  need_go
  module=$(go -C "$dir" mod download -json sigs.k8s.io/cluster-api | jq -r .Dir)
  install -m 644 "$module/metadata.yaml" "$dir"
  "$TOOLS/bin/kubectl" kustomize "$module/${3:-}/config/default" >"$dir/components.partial" 2>"$dir/kustomize.log" ||
    die "rendering $1 failed: $(tail -n 5 "$dir/kustomize.log")"
  mv "$dir/components.partial" "$dir/components.yaml"
}

# kubernetes_module FOLDER VERSION [MODULE@VERSION...]: a scratch Go module in which Kubernetes' own programs build.
# Kubernetes finds its libraries through replace lines, which count only in the main module, so this one names the
# published release of each: that of VERSION, or of STAGING if it is set, unless an argument names another.
kubernetes_module() {
  local dir=$1 version=$2 sources module replacements=()
  need_go
  rm -rf "$dir"
  mkdir -p "$dir"
  go -C "$dir" mod init tools 2>/dev/null
  sources=$(go -C "$dir" mod download -json "k8s.io/kubernetes@v$version" | jq -er .Dir)
  for module in $(awk '$2 == "=>" { print $1 "@v0.'"${STAGING:-${version#1.}}"'" }' "$sources/go.mod") "${@:3}"; do
    replacements+=("-replace=${module%@*}=$module")
  done
  go -C "$dir" mod edit "-require=k8s.io/kubernetes@v$version" "${replacements[@]}"
  ln -s "$sources" "$dir/sources"
}

# go_in FOLDER ARGUMENT...
go_in() { CGO_ENABLED=0 go -C "$1" "${@:2}" >>"$1/build.log" 2>&1 || die "go ${*:2} failed: $(tail -n 5 "$1/build.log")"; }

# kubernetes_build VERSION: for releases that no package has.
kubernetes_build() {
  local dir=$TOOLS/kubernetes-$1 stamp=k8s.io/component-base/version
  [[ ! -e $dir/installed ]] || return 0
  log "building Kubernetes $1 (once; this can take a quarter of an hour)"
  kubernetes_module "$dir" "$1"
  go_in "$dir" build -mod=mod -o bin/ \
    -ldflags "-s -w -X $stamp.gitVersion=v$1 -X $stamp.gitMajor=1 -X $stamp.gitMinor=$(cut -d. -f2 <<< "$1")" \
    k8s.io/kubernetes/cmd/kube{ctl,adm,let,-apiserver,-controller-manager,-scheduler,-proxy}
  touch "$dir/installed"
}

# link PATH [NAME]: gives a program its stable name.
link() {
  [[ -x $TOOLS/$1 ]] || die "$TOOLS/$1 is missing: remove $TOOLS/${1%%/*} and try again"
  ln -sfn "../$1" "$TOOLS/bin/${2:-${1##*/}}"
}
