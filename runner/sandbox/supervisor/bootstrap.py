"""The container's command: receives the supervisor's modules on stdin, and runs them.

Each is source or bytecode. What had to be compiled goes back to the runner, for the next time.
"""

import marshal
import sys

if __name__ == "__main__":
    # Python runs without `site`, which starts faster but leaves out Debian's packages.
    sys.path.append("/usr/lib/python3/dist-packages")
    import msgspec

    size, compiled = int.from_bytes(sys.stdin.buffer.read(4)), {}
    for name, given in msgspec.msgpack.decode(sys.stdin.buffer.read(size)).items():
        if isinstance(given, str):
            compiled[name] = marshal.dumps(compile(given, name, "exec"))
        module = sys.modules[name] = type(sys)(name)
        exec(marshal.loads(compiled.get(name, given)), module.__dict__)  # noqa: S102, S302
    module.main(compiled)
