"""A small binding of tickvm's C API, with ctypes. Values cross as JSON.

It loads $TICKVM_LIBRARY, or else the system's libtickvm.
"""

from __future__ import annotations

import contextlib
import ctypes
import json
import os
from collections.abc import Callable, Iterator
from ctypes import POINTER, c_char_p, c_double, c_int, c_size_t, c_uint64, c_void_p
from typing import Any

_Value = c_uint64
_FAILED = 0
_TYPE_UNDEFINED = 0
_EXCEPTION = 2


class _HostCall(ctypes.Structure):
    _fields_ = [("vm", c_void_p), ("data", c_void_p), ("receiver", _Value),
                ("count", c_size_t), ("arguments", POINTER(_Value))]


_Callback = ctypes.CFUNCTYPE(_Value, POINTER(_HostCall))

# Each function's result, then its parameters.
_SIGNATURES: dict[str, list[Any]] = {
    "free": [None, c_void_p],
    "error_status": [c_int],
    "error_message": [c_char_p],
    "fail": [_Value, c_int, c_char_p],
    "vm_new": [c_void_p, c_void_p],
    "vm_free": [None, c_void_p],
    "run_script": [_Value, c_void_p, c_char_p, c_size_t, c_char_p],
    "deadline_new": [c_void_p, c_void_p, c_double],
    "deadline_free": [None, c_void_p],
    "release": [None, _Value],
    "global": [_Value, c_void_p],
    "type_of": [c_int, _Value],
    "parse_json": [_Value, c_void_p, c_char_p, c_size_t],
    "to_json": [c_void_p, c_void_p, _Value, c_int, c_void_p],
    "set": [c_int, c_void_p, _Value, c_char_p, _Value],
    "new_function": [_Value, c_void_p, c_char_p, _Callback, c_void_p, c_void_p],
    "cpu_profiler_start": [c_void_p, c_void_p],
    "cpu_profiler_stop": [c_int, c_void_p, POINTER(c_void_p)],
    "profile_save": [c_int, c_void_p, c_char_p],
    "profile_free": [None, c_void_p],
}

_c = ctypes.CDLL(os.environ.get("TICKVM_LIBRARY", "libtickvm.so.0.1"))
for _name, (_result, *_parameters) in _SIGNATURES.items():
    _function = getattr(_c, f"tickvm_{_name}")
    _function.restype, _function.argtypes = _result, _parameters


class Error(Exception):
    """The thread's latest failure in tickvm. `status` is a tickvm_status."""

    def __init__(self) -> None:
        super().__init__(_c.tickvm_error_message().decode(errors="replace"))
        self.status: int = _c.tickvm_error_status()


def _checked(handle: int | None) -> int:
    """Raises for NULL and for TICKVM_FAILED."""
    if not handle:
        raise Error()
    return handle


def _check(status: int) -> None:
    if status != 0:
        raise Error()


@contextlib.contextmanager
def _owned(handle: int | None, free: Callable[[int], None] = _c.tickvm_release) -> Iterator[int]:
    checked = _checked(handle)
    try:
        yield checked
    finally:
        free(checked)


class Vm:
    """A JavaScript VM, for a `with` statement. One thread at a time may use it."""

    def __init__(self) -> None:
        self._vm: int | None = _checked(_c.tickvm_vm_new(None))
        # ctypes frees a callback's machine code with its object.
        self._callbacks: list[object] = []

    def __enter__(self) -> Vm:
        return self

    def __exit__(self, *_: object) -> None:
        _c.tickvm_vm_free(self._vm)
        self._vm = None

    def run(self, source: str, url: str = "", timeout: float = float("inf")) -> Any:
        """Gives the value of the script's last expression."""
        text = source.encode()
        with _owned(_c.tickvm_deadline_new(self._vm, timeout), _c.tickvm_deadline_free):
            with _owned(_c.tickvm_run_script(self._vm, text, len(text), url.encode())) as result:
                return self._to_python(result)

    def define(self, name: str, function: Callable[..., Any]) -> None:
        """Makes `function` a global. What it raises is an Error in the script."""

        def call_from_script(call: Any) -> int:
            try:
                arguments = call.contents.arguments[:call.contents.count]
                return self._from_python(function(*map(self._to_python, arguments)))
            except BaseException as error:  # None may pass through C.
                _c.tickvm_fail(_EXCEPTION, repr(error).encode())
                return _FAILED

        callback = _Callback(call_from_script)
        self._callbacks.append(callback)
        with _owned(_c.tickvm_global(self._vm)) as globals_:
            with _owned(_c.tickvm_new_function(self._vm, name.encode(), callback, None,
                                               None)) as value:
                _check(_c.tickvm_set(self._vm, globals_, name.encode(), value))

    def _to_python(self, value: int) -> Any:
        if _c.tickvm_type_of(value) == _TYPE_UNDEFINED:
            return None
        with _owned(_c.tickvm_to_json(self._vm, value, 0, None), _c.tickvm_free) as text:
            return json.loads(ctypes.string_at(text))

    def _from_python(self, value: Any) -> int:
        text = json.dumps(value).encode()
        return _checked(_c.tickvm_parse_json(self._vm, text, len(text)))


@contextlib.contextmanager
def cpu_profile(path: str) -> Iterator[None]:
    """Profiles the body of a `with` statement. The ending of `path` picks the format."""
    profiler = _checked(_c.tickvm_cpu_profiler_start(None))
    try:
        yield
    finally:
        profile = c_void_p()
        _check(_c.tickvm_cpu_profiler_stop(profiler, profile))
        with _owned(profile.value, _c.tickvm_profile_free):
            _check(_c.tickvm_profile_save(profile, os.fsencode(path)))
