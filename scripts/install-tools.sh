#!/usr/bin/env bash
# install-tools.sh test|lint|bench: installs the tools that the job needs and lacks.
set -euo pipefail

fetching=(debian-archive-keyring python3-pip)
hosts=(g++ libeigen3-dev libomp-dev libtbb-dev python3-onnx python3-torch)
case ${1-} in
test)
  packages=("${fetching[@]}" "${hosts[@]}" g++-aarch64-linux-gnu libcpuinfo0 qemu-user)
  rustup --quiet component add rust-src
  rustup --quiet target add aarch64-unknown-linux-gnu
  ;;
lint) packages=(clang-format python3-pip shellcheck) ;;
bench) packages=("${fetching[@]}" "${hosts[@]}") ;;
*)
  echo "usage: $0 test|lint|bench" >&2
  exit 2
  ;;
esac

missing=()
for package in "${packages[@]}"; do
  [[ $(dpkg-query --show --showformat="\${db:Status-Status}" "$package" 2>/dev/null) == installed ]] ||
    missing+=("$package")
done
((${#missing[@]})) || exit 0

apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq)
((EUID == 0)) || apt=(sudo "${apt[@]}")
"${apt[@]}" update
"${apt[@]}" install --yes --no-install-recommends "${missing[@]}"
