"""jaato_plugin.h in ctypes. The header is the manual; a test keeps the two in step."""

from ctypes import (
    CFUNCTYPE,
    POINTER,
    Structure,
    c_char_p,
    c_int32,
    c_uint32,
    c_void_p,
    py_object,
    sizeof,
)

ABI_MAJOR = 1
OK = 0
ERROR = 1
NO_MEMORY = 2
TYPE_DOUBLE = 7
TYPE_STRING = 9
GROUP_USAGE = 1
GROUP_IDENTITY = 2
ASPECT_IN_ALL = 1
TOOL_AUTO_APPROVED = 1
COMMANDS_NO_SHELL = 1
COMMANDS_IN_WORKSPACE = 2
COMMANDS_START_AFRESH = 4
COMMANDS_KEEP_DIRECTORY = 8
COMMANDS_EMPTY_INPUT = 16
COMMANDS_NO_NETWORK = 64
COMMANDS_WRITE_WORKSPACE = 128
COMMANDS_READ_ONLY = 256
CALL_NO_SESSION = 1
OUTCOME_EXITED = 1
OUTCOME_NOT_STARTED = 2
OUTCOME_REFUSED = 3
OUTCOME_TIMED_OUT = 4
RECORD_NO_STATUS = 1
RECORD_CUT_OUTPUT = 2
RECORD_LAST_DIRECTORY = 4
RECORD_STILL_RUNNING = 8
RECORD_GOT_SHELL = 16
RECORD_GOT_NO_SHELL = 32
PLUGIN_PREPARES_COMMANDS = 1

# The plugin's functions, called with the GIL released. Pass only bytes, small ints and pointers.
Function = CFUNCTYPE(c_int32)
Procedure = CFUNCTYPE(None)

# The host's callbacks. Pointers arrive as addresses.
Begin = CFUNCTYPE(None, c_void_p, c_uint32, c_void_p)
Answer = CFUNCTYPE(None, py_object, c_void_p, c_void_p)
PrepareCommands = CFUNCTYPE(None, c_void_p, c_void_p, c_void_p)
LineRule = CFUNCTYPE(None, c_void_p, c_void_p, c_uint32, c_void_p)


class Sized(Structure):
    def __init__(self, **fields: object) -> None:
        super().__init__(size=sizeof(self), **fields)


def _fields(numbers: str, **pointers: type) -> list[tuple[str, type]]:
    """A struct starts with its size and more 32-bit numbers; the other fields follow."""
    return [(name, c_uint32) for name in ("size", *numbers.split())] + list(pointers.items())


class Text(Sized):
    _fields_ = _fields("length capacity reserved", buffer=c_void_p, data=c_char_p, owner=c_void_p)


class Reply(Sized):
    _fields_ = _fields("ok length reserved", data=c_char_p)


class Counter(Sized):
    _fields_ = _fields("type", name=c_char_p, accessor=c_void_p, context=c_void_p)


class Session(Sized):
    _fields_ = _fields(
        "counter_count",
        counters=POINTER(POINTER(Counter)),
        context=c_void_p,
        begin=Begin,
        end=c_void_p,
    )


class Commands(Sized):
    _fields_ = _fields("reserved", environment=POINTER(c_char_p), pending_venv=c_char_p)


class Outcome(Sized):
    _fields_ = _fields(
        "kind",
        exit_status=c_int32,
        command_length=c_uint32,
        output_length=c_uint32,
        reserved=c_uint32,
        command=c_char_p,
        output=c_char_p,
        flags=c_uint32,
        reserved_2=c_uint32,
    )


class Call(Sized):
    _fields_ = _fields(
        "reserved",
        session=POINTER(Session),
        workspace=c_char_p,
        command_shell=c_char_p,
        command_note=c_char_p,
        pending_venv=c_char_p,
        environment=POINTER(c_char_p),
        context=c_void_p,
        prepare_commands=PrepareCommands,
        gives_shell=LineRule,
        command_flags=c_uint32,
        reserved_2=c_uint32,
        host_programs=c_char_p,
        denies=LineRule,
        time_limit=c_uint32,
        flags=c_uint32,
    )


class Query(Sized):
    _fields_ = _fields("in_all", detail=c_char_p, call_context=c_void_p)


class Aspect(Sized):
    _fields_ = _fields(
        "flags",
        name=c_char_p,
        description=c_char_p,
        context=py_object,
        answer=Answer,
        release=c_void_p,
    )


class Setup(Sized):
    _fields_ = _fields(
        "config_length aspect_count reserved", config=c_char_p, aspects=POINTER(POINTER(Aspect))
    )


class Tool(Sized):
    _fields_ = _fields("flags", name=c_char_p, schema=c_char_p, execute=c_void_p, describe=c_void_p)


class Plugin(Sized):
    _fields_ = _fields(
        "abi_major abi_minor tool_count",
        name=c_char_p,
        version=c_char_p,
        config_schema=c_char_p,
        tools=POINTER(c_void_p),
        create=c_void_p,
        destroy=c_void_p,
        release=c_void_p,
        instructions=c_void_p,
        hint=c_void_p,
        flags=c_uint32,
        reserved=c_uint32,
        aspects=c_char_p,
    )
