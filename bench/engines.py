"""The command that runs a file as a classic script, on each engine that the benchmarks compare.

$TICKVM, $NODE, $QJS and $JSC name the programs, and $BUILD the build tree.
"""

import os
import shlex
from pathlib import Path

BUILD = Path(os.environ.get("BUILD", Path(__file__).resolve().parents[1] / "build")).resolve()

_TICKVM = shlex.split(os.environ.get("TICKVM", str(BUILD / "bin/tickvm")))
_NODE = os.environ.get("NODE", "node")
_AS_SCRIPT = ["-e", "vm.runInThisContext(fs.readFileSync(process.argv[1], 'utf8'))"]
ENGINES = {
    "tickvm": [*_TICKVM, "--script"],
    "sparkplug": [_NODE, "--max-opt=1", *_AS_SCRIPT],
    "no-jit": [*_TICKVM, "--script", "--no-jit"],
    "ignition": [_NODE, "--max-opt=0", *_AS_SCRIPT],
    "v8": [_NODE, *_AS_SCRIPT],
    "quickjs": [os.environ.get("QJS", "qjs")],
    "jsc-baseline": [os.environ.get("JSC", "jsc"), "--useDFGJIT=0"],
}
