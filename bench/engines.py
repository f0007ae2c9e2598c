"""The command that runs a file on each engine that the benchmarks compare.

ENGINES run it as a classic script. MODULE_ENGINES load it, and its packages, by Node's rules.
$TICKVM, $NODE, $QJS and $JSC name the programs, and $BUILD the build tree.
"""

import os
import shlex
from pathlib import Path

BUILD = Path(os.environ.get("BUILD", Path(__file__).resolve().parents[1] / "build")).resolve()

_TICKVM = shlex.split(os.environ.get("TICKVM", str(BUILD / "bin/tickvm")))
_NODE = os.environ.get("NODE", "node")
_AS_SCRIPT = ["-e", "vm.runInThisContext(fs.readFileSync(process.argv[1], 'utf8'))"]
_TICKVM_MODES = {"tickvm": _TICKVM, "no-jit": [*_TICKVM, "--no-jit"]}
_NODE_MODES = {"sparkplug": [_NODE, "--max-opt=1"], "ignition": [_NODE, "--max-opt=0"], "v8": [_NODE]}

MODULE_ENGINES = {**_TICKVM_MODES, **_NODE_MODES}
ENGINES = {
    **{name: [*command, "--script"] for name, command in _TICKVM_MODES.items()},
    **{name: [*command, *_AS_SCRIPT] for name, command in _NODE_MODES.items()},
    "quickjs": [os.environ.get("QJS", "qjs")],
    "jsc-baseline": [os.environ.get("JSC", "jsc"), "--useDFGJIT=0"],
}
