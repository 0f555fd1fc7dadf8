"""seccomp: the system calls that a submission may make. Any other fails as if Linux lacked it."""

import ctypes
import errno
import os
import platform
import socket
import sys
from collections.abc import Iterator
from tempfile import TemporaryFile

from missmark.runner import broker, linux

_MACHINES = ("x86_64", "aarch64", "riscv64")  # they share the constants used here
# These touch only the caller and what it has open, or are Landlock's to judge.
_HARMLESS = """
    read write readv writev pread64 pwrite64 preadv pwritev preadv2 pwritev2 lseek close
    close_range dup dup2 dup3 pipe pipe2 sendfile splice tee copy_file_range fsync fdatasync
    sync_file_range fadvise64 readahead ftruncate flock creat memfd_create
    stat fstat lstat newfstatat statx statfs fstatfs access faccessat faccessat2 readlink
    readlinkat getdents getdents64 getcwd chdir fchdir umask mkdir mkdirat rmdir rename renameat
    renameat2 symlink symlinkat mknod mknodat
    brk mmap mremap munmap mprotect madvise msync mincore mlock mlock2 munlock mlockall munlockall
    membarrier get_mempolicy set_mempolicy mbind pkey_alloc pkey_free pkey_mprotect map_shadow_stack
    poll ppoll select pselect6 epoll_create epoll_create1 epoll_ctl epoll_wait epoll_pwait
    epoll_pwait2 eventfd eventfd2 signalfd signalfd4 timerfd_create timerfd_settime timerfd_gettime
    fork vfork execve execveat exit exit_group wait4 waitid pidfd_open futex futex_waitv rseq
    set_tid_address set_robust_list arch_prctl restart_syscall riscv_flush_icache riscv_hwprobe
    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigpending rt_sigsuspend rt_sigtimedwait
    sigreturn sigaltstack pause alarm getitimer setitimer timer_create timer_settime timer_gettime
    timer_getoverrun timer_delete nanosleep clock_nanosleep clock_gettime clock_getres
    gettimeofday time times uname sysinfo getrandom getcpu getrusage getrlimit setrlimit capget
    getpid getppid gettid getpgid getpgrp getsid getuid geteuid getgid getegid getgroups
    getresuid getresgid setuid setgid setreuid setregid setresuid setresgid getpriority
    sched_yield sched_getaffinity sched_getparam sched_getscheduler sched_getattr
    sched_get_priority_min sched_get_priority_max
    sendto recvfrom sendmsg recvmsg sendmmsg recvmmsg shutdown getsockname getpeername
    getsockopt setsockopt
"""
# These could reach any socket or shared memory, so need a namespace that has no others.
_IN_NAMESPACES = """
    bind connect listen accept accept4 socketpair fallocate inotify_init inotify_init1
    inotify_add_watch inotify_rm_watch shmget shmat shmdt shmctl semget semop semtimedop semctl
    pidfd_send_signal utime utimes futimesat fcntl
"""
_ATTRIBUTES = [
    f"{link}{verb}xattr" for link in ("", "l", "f") for verb in ("get", "set", "list", "remove")
]
_ON_ITSELF = ["prlimit64", "sched_setaffinity", "sched_setscheduler", "sched_setparam"]
# Terminal modes and sizes, unread bytes, blocking, close-on-exec, and opening a pseudo-terminal.
_IOCTLS = [*range(0x5401, 0x5405), 0x540B, 0x540E, 0x540F, 0x5410, 0x5413, 0x5414, 0x541B, 0x5421]
_IOCTLS += [0x5450, 0x5451, 0x5441, 0x802C542A, 0x402C542B, 0x402C542C, 0x402C542D]
_IOCTLS += [0x80045430, 0x40045431]
# Copies, flags, locks, pipe sizes and seals. Not F_SETOWN, which aims a signal at any process.
_FCNTLS = [*range(8), 36, 37, 38, 1030, 1031, 1032, 1033, 1034]
# The parent's death signal, the thread's name, and questions.
_PRCTLS = [1, 2, 3, 15, 16, 21, 23, 39]
_OPENS = {"open": 1, "openat": 2}  # the place of each one's flags
_INT = 2**32 - 1  # Linux ignores the upper half of most arguments
_NEW_TIME_NAMESPACE, _NEW_LISTENER = 0x80, 8

Condition = tuple[int, int, int]  # an argument's place, a mask, and the value under that mask
Rule = tuple[str | int, str, list[Condition]]  # "allow", "refer" or an errno, for a call


def _rules(namespaces: bool) -> Iterator[Rule]:
    yield from (("allow", name, []) for name in _HARMLESS.split())
    yield "allow", "clone", [(0, linux.NAMESPACES | _NEW_TIME_NAMESPACE, 0)]
    yield from (("allow", name, [(0, _INT, 0)]) for name in _ON_ITSELF)
    yield "allow", "setpriority", [(0, _INT, os.PRIO_PROCESS), (1, _INT, 0)]
    yield from (("allow", "ioctl", [(1, _INT, request)]) for request in _IOCTLS)
    yield from (("allow", "prctl", [(0, _INT, option)]) for option in _PRCTLS)
    yield from ((errno.ENOTSUP, name, []) for name in _ATTRIBUTES)
    yield from _with_namespaces() if namespaces else _without_namespaces()


def _with_namespaces() -> Iterator[Rule]:
    yield from (("allow", name, []) for name in [*_IN_NAMESPACES.split(), *broker.CALLS])
    for family in (socket.AF_UNIX, socket.AF_INET, socket.AF_INET6, socket.AF_NETLINK):
        yield "allow", "socket", [(0, _INT, family)]


def _without_namespaces() -> Iterator[Rule]:
    yield from (("refer", name, []) for name in broker.CALLS if name not in _OPENS)
    yield from (("allow", "fcntl", [(1, _INT, command)]) for command in _FCNTLS)
    yield errno.EACCES, "socket", []
    yield errno.EOPNOTSUPP, "fallocate", []  # it would fill the disk between two checks
    for kind in (socket.SOCK_STREAM, socket.SOCK_SEQPACKET):  # a datagram can be sent anywhere
        yield "allow", "socketpair", [(0, _INT, socket.AF_UNIX), (1, 0xF, kind)]
    shared = os.O_EXCL | os.O_NOFOLLOW  # the C library opens /dev/shm with one or both
    for name, place in _OPENS.items():
        # Before its third version, Landlock lets a file opened for reading be truncated.
        yield "allow", name, [(place, os.O_ACCMODE | os.O_TRUNC, os.O_RDONLY)]
        yield errno.EACCES, name, [(place, os.O_ACCMODE | os.O_TRUNC, os.O_TRUNC)]
        yield "allow", name, [(place, os.O_ACCMODE, os.O_WRONLY)]
        for flags in (0, os.O_EXCL, os.O_NOFOLLOW, shared):
            condition = (place, os.O_ACCMODE | shared, os.O_RDWR | flags)
            yield "refer" if flags else "allow", name, [condition]


class CallFilter:
    """A seccomp filter, compiled once by libseccomp and loaded into each kernel."""

    def __init__(self, namespaces: bool) -> None:
        if platform.machine() not in _MACHINES or sys.maxsize < 2**32:
            raise OSError("its rules are for a 64-bit Python on Intel, AMD, ARM or RISC-V")
        try:
            import pyseccomp as seccomp
        except RuntimeError as error:
            raise OSError("the system's libseccomp is not installed") from error

        def number(name: str) -> int:
            return seccomp.resolve_syscall(seccomp.Arch.NATIVE, name)

        rules = seccomp.SyscallFilter(seccomp.ERRNO(errno.ENOSYS))
        for verdict, name, conditions in _rules(namespaces):
            if number(name) >= 0:  # this architecture has it
                actions = {"allow": seccomp.ALLOW, "refer": seccomp.NOTIFY}
                action = seccomp.ERRNO(verdict) if isinstance(verdict, int) else actions[verdict]
                tests = [seccomp.Arg(at, seccomp.MASKED_EQ, *test) for at, *test in conditions]
                rules.add_rule(action, name, *tests)
        with TemporaryFile() as file:
            rules.export_bpf(file)
            file.seek(0)
            self._program = file.read()
        self._seccomp = number("seccomp")
        self.referred = {} if namespaces else {number(name): name for name in broker.CALLS}

    def enforce(self) -> list[int]:
        """Filter this process. If any calls are referred, gives the descriptor they arrive on."""

        class Program(ctypes.Structure):
            _fields_ = [("length", ctypes.c_ushort), ("instructions", ctypes.c_char_p)]

        program = ctypes.byref(Program(len(self._program) // 8, self._program))
        flags = _NEW_LISTENER if self.referred else 0
        try:
            listener = linux.call("syscall", self._seccomp, 1, flags, program)
        except OSError as error:
            raise OSError(f"Linux refused a seccomp filter: {error}") from error
        return [listener] if self.referred else []
