"""Which of the machine's files a submission may see: installed software, less what is private."""

import os
import sys
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

_SYSTEM = ["usr", "bin", "sbin", "lib*", "nix/store", "gnu/store", "sys/devices/system/cpu"]
_SETTINGS = ["alternatives", "fonts", "ld.so.*", "localtime", "timezone", "os-release", "python3*"]
_SETTINGS += ["matplotlibrc", "mime.types", "apache2/mime.types", "ssl/certs", "ssl/openssl.cnf"]
_ENVIRONMENT = ["bin", "lib", "lib64", "include", "share", "fonts", "etc/fonts", "pyvenv.cfg"]
DEVICES = [Path("/dev", name) for name in ("null", "zero", "full", "random", "urandom")]


@dataclass(frozen=True)
class Mount:
    target: Path
    source: Path | None  # None covers the target up


@dataclass(frozen=True)
class View:
    """What a sandbox may and may not see. All but `shared` are resolved paths."""

    private: tuple[Path, ...] = ()  # hidden, except for software installed below them
    secret: tuple[Path, ...] = ()  # hidden, with everything below them
    shared: tuple[Path, ...] = ()  # readable, though not software

    def hides(self, path: Path) -> bool:
        real = path.resolve()
        return real in self.private or any(real.is_relative_to(top) for top in self.secret)

    def mounts(self, software: Iterable[Path]) -> list[Mount]:
        """What to mount, outermost first, so that the innermost rule for a path holds."""
        wanted: dict[Path, Path | None] = {}
        for path in [*software, *self.shared]:
            if path.exists() and not self.hides(path) and path.resolve() != Path("/"):
                wanted[Path(os.path.normpath(path))] = wanted[path.resolve()] = path.resolve()
        for target, source in list(wanted.items()):
            for hidden in (*self.private, *self.secret):
                if source and hidden.is_relative_to(source) and hidden.exists():
                    wanted[target / hidden.relative_to(source)] = None
        mounts: dict[Path, Path | None] = {}
        for target, source in sorted(wanted.items()):
            outer = next((mounts[parent] for parent in target.parents if parent in mounts), None)
            if (outer is None) != (source is None):
                mounts[target] = source
        return [Mount(target, source) for target, source in mounts.items()]

    def readable(self, software: Iterable[Path]) -> tuple[list[Path], list[Path]]:
        """Paths that may be read whole, and the folders split up because they hold a hidden one."""
        hidden = [path for path in (*self.private, *self.secret) if path.exists()]
        waiting = {mount.source for mount in self.mounts(software) if mount.source}
        whole, split = [], []
        while waiting:
            path = waiting.pop()
            if not any(path in each.parents for each in hidden):
                whole.append(path)
                continue
            split.append(path)
            with suppress(PermissionError):
                waiting |= {child for child in path.iterdir() if child not in hidden}
        return whole, split


def within(root: Path, path: Path) -> Path:
    """Where an absolute path would be, if `root` were the root."""
    return root / path.relative_to(path.anchor)


def installed_software() -> list[Path]:
    """The system's programs and this Python's. An environment's own top folder may be a course."""
    paths = [path for name in _SYSTEM for path in Path("/").glob(name)]
    paths += [path for name in _SETTINGS for path in Path("/etc").glob(name)]
    paths += [Path(top, name) for top in (sys.prefix, sys.base_prefix) for name in _ENVIRONMENT]
    paths += [Path(entry) for entry in sys.path if entry]
    # Some editable installs put a package within reach without adding to sys.path.
    for name, module in list(sys.modules.items()):
        if "." not in name:
            paths += [Path(top) for top in getattr(module, "__dict__", {}).get("__path__", [])]
    return [path for path in paths if path.is_absolute()]
