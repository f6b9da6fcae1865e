# SPDX-License-Identifier: GPL-2.0
%{!?_unitdir:%global _unitdir %{_prefix}/lib/systemd/system}

Name:           amdgpu-pmc
Version:        0.2.0
Release:        1%{?dist}
Summary:        Hardware counters of AMD GPUs as perf events
License:        GPL-2.0-only
Source0:        %{name}-%{version}.tar.gz
ExclusiveArch:  x86_64

BuildRequires:  gcc
BuildRequires:  make
BuildRequires:  pkgconfig(gnutls)
BuildRequires:  pkgconfig(libmicrohttpd)
BuildRequires:  pkgconfig(libnl-genl-3.0)
BuildRequires:  pkgconfig(libpcre2-8)
BuildRequires:  pkgconfig(yaml-0.1)

%description
A kernel module that offers the performance counters of AMD Instinct GPUs as
perf events, and a tool to profile and monitor with them.

%package dkms
Summary:        Kernel module for the hardware counters of AMD GPUs
BuildArch:      noarch
Requires:       binutils
Requires:       dkms
Requires:       elfutils-devel
Requires:       gcc
Requires:       make
Requires:       openssl
Requires:       xz
Requires:       zstd

%description dkms
The source of a module that works beside an unmodified amdgpu driver. DKMS
builds it for each kernel, and again when the driver's package changes.

%package -n pmcctl
Summary:        Profile and monitor AMD GPUs with their hardware counters
Recommends:     %{name}-dkms

%description -n pmcctl
Runs counter files, prints derived metrics, shows counters live and exports
them to Prometheus. It reads them through perf.

%global settings PREFIX=%{_prefix} UNITDIR=%{_unitdir} WERROR=

# A running exporter keeps the module from being unloaded.
%global if_systemd [ ! -d /run/systemd/system ] || systemctl

%prep
%autosetup

%build
%set_build_flags
%make_build %{settings} cli

%install
make %{settings} DESTDIR=%{buildroot} install-tools install-dkms

%post dkms
dkms add %{name}/%{version} --rpm_safe_upgrade || :

%posttrans dkms
# For every kernel, not only the running one, and after an older version has gone.
amdgpu-pmc-rebuild || :

%preun dkms
[ "$1" != 0 ] || %{if_systemd} stop pmcctl-serve.service || :
dkms remove %{name}/%{version} --all --rpm_safe_upgrade || :

%triggerin dkms -- amdgpu-dkms
amdgpu-pmc-rebuild || :

%triggerpostun dkms -- amdgpu-dkms
amdgpu-pmc-rebuild || :

%posttrans -n pmcctl
%{if_systemd} daemon-reload || :
%{if_systemd} try-restart pmcctl-serve.service || :

%preun -n pmcctl
[ "$1" != 0 ] || %{if_systemd} disable --now pmcctl-serve.service || :

%files dkms
%license COPYING
%{_usrsrc}/%{name}-%{version}
%{_prefix}/sbin/amdgpu-pmc-rebuild
%{_mandir}/man8/amdgpu-pmc-rebuild.8*

%files -n pmcctl
%license COPYING
%{_bindir}/pmcctl
%{_prefix}/lib/amdgpu_pmc
%{_prefix}/libexec/amdgpu_pmc
%{_includedir}/linux/amdgpu_pmc.h
%{_unitdir}/pmcctl-serve.service
%{_datadir}/bash-completion/completions/pmcctl
%{_datadir}/doc/pmcctl
%{_mandir}/man1/pmcctl.1*

%changelog
* Wed Dec 30 2026 The amdgpu_pmc project - 0.2.0-1
- New release; see CHANGELOG.md.

* Fri Dec 25 2026 The amdgpu_pmc project - 0.1.0-1
- First release.
