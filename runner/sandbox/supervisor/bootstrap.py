"""The container's command: receives the supervisor's modules on stdin, and runs them.

Bytecode comes with their source. What had to be compiled goes back to the runner, for next time.
"""

import marshal
import sys

if __name__ == "__main__":
    # Python runs without `site`, which starts faster but leaves out Debian's packages.
    sys.path.append("/usr/lib/python3/dist-packages")
    import msgspec

    size, compiled = int.from_bytes(sys.stdin.buffer.read(4)), {}
    sources, bytecode = msgspec.msgpack.decode(sys.stdin.buffer.read(size))
    for name, source in sources.items():
        key = f"{name}.{sys.implementation.cache_tag}"
        if key not in bytecode:
            bytecode[key] = compiled[key] = marshal.dumps(compile(source, name, "exec"))
        module = sys.modules[name] = type(sys)(name)
        exec(marshal.loads(bytecode[key]), module.__dict__)  # noqa: S102, S302
    module.main(compiled)
