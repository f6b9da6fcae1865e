# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Unpack packages of any Debian suite without installing them, or touching the
# system's apt state.  The caller provides die() and $cache.

# archive_mirror LABEL: the first of the system's apt sources with that label.
archive_mirror() {
	# shellcheck disable=SC2016 # apt expands it.
	apt-get indextargets --format '$(REPO_URI)' "Label: $1" | sed -n 1p
}

archive_sources() {
	local suite=$1 base=${1%-backports} main security
	local deb="deb [arch=amd64 signed-by=/usr/share/keyrings/debian-archive-keyring.gpg]"

	main=${DEBIAN_MIRROR:-$(archive_mirror Debian)}
	security=${DEBIAN_SECURITY_MIRROR:-$(archive_mirror Debian-Security)}
	# Ubuntu's apt knows no mirror of Debian, but debootstrap has a default.
	[ -n "$main" ] || main=$(sed -n 's/^DEF_MIRROR="\(.*\)"$/\1/p' /usr/sbin/debootstrap)
	[ -n "$main" ] || die "no mirror of Debian is known; set DEBIAN_MIRROR to one"

	# Like backports, experimental holds only what differs from another suite.
	[ "$suite" != experimental ] || base=sid
	echo "$deb $main $base main"
	if [ "$suite" != "$base" ]; then
		echo "$deb $main $suite main"
	else
		# Debian 12 has Linux 6.12 only there.
		echo "$deb ${security:-${main%/}-security} $base-security main"
	fi
}

# A terminal gets apt's own progress.
archive_get() {
	local quiet=(-qq)

	[ ! -t 2 ] || quiet=()
	apt-get "${quiet[@]}" "${archive_options[@]}" "$@" >&2
}

# archive_open SUITE DIR: read SUITE's index into DIR, for the functions below.
archive_open() {
	archive=$2
	mkdir -p "$archive"/{lists/partial,archives/partial,debs,none}
	: >"$archive/status"
	archive_sources "$1" >"$archive/sources.list"
	archive_options=(
		-o "Dir::Etc::SourceList=$archive/sources.list"
		-o "Dir::Etc::SourceParts=$archive/none"
		-o "Dir::Etc::PreferencesParts=$archive/none"
		-o "Dir::State::Lists=$archive/lists"
		-o "Dir::State::Status=$archive/status"
		-o "Dir::Cache=$archive"
		-o Dir::Cache::pkgcache=pkgcache.bin
		-o Acquire::Languages=none -o Acquire::Retries=3
		-o Acquire::IndexTargets::deb::DEP-11::DefaultEnabled=false
		-o Acquire::IndexTargets::deb::Contents-deb::DefaultEnabled=false
		-o APT::Architectures=amd64 -o "APT::Sandbox::User=$(id -un)"
	)
	archive_get update ||
		die "cannot read the index of $1; see DEBIAN_MIRROR in Documentation/testing.rst"
	[[ $1 != *-backports && $1 != experimental ]] || archive_options+=(-t "$1")
}

# archive_prefer REGEX VERSION: take that version of those packages, while the suite has it.
archive_prefer() {
	printf 'Package: /%s/\nPin: version %s*\nPin-Priority: 1000\n' "$@" >"$archive/preferences"
	archive_options+=(-o "Dir::Etc::Preferences=$archive/preferences")
}

# archive_resolve PACKAGE...: those and all that they need, each as NAME=VERSION.
archive_resolve() {
	apt-get "${archive_options[@]}" --simulate --no-install-recommends install "$@" |
		sed -n 's/^Inst \([^ ]*\) (\([^ ]*\) .*/\1=\2/p'
}

# archive_closure PATTERN PACKAGE...: all that they depend on through packages
# that match PATTERN, taking the first of each set of alternatives.
archive_closure() {
	local pattern=$1 queue=("${@:2}") package i
	local -A seen

	for ((i = 0; i < ${#queue[@]}; i++)); do
		for package in $(apt-cache "${archive_options[@]}" depends --important \
			-o APT::Cache::ShowOnlyFirstOr=true "${queue[i]}" |
			awk -v pattern="$pattern" '/Depends:/ && $2 ~ pattern { print $2 }'); do
			[ -z "${seen[$package]:-}" ] || continue
			seen[$package]=1
			queue+=("$package")
			echo "$package"
		done
	done
}

# archive_unpack DIR PACKAGE...
archive_unpack() {
	local dir=$1 deb

	shift
	[ $# -gt 0 ] || die "the archive has no such package"
	(cd "$archive/debs" && archive_get download "$@") || die "cannot download $*"
	[ ! -t 2 ] || echo "Unpacking $# packages." >&2
	mkdir -p "$dir"
	for deb in "$archive"/debs/*.deb; do
		dpkg-deb --fsys-tarfile "$deb" | tar -x --keep-directory-symlink -C "$dir"
		rm "$deb"
	done
}
