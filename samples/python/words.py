"""Runs a script that calls back into Python, and writes a flame graph to words.html."""

from pathlib import Path

import tickvm

SCRIPT = """
function editDistance(a, b) {
  let row = Array.from({ length: b.length + 1 }, (_, i) => i);
  for (let i = 0; i < a.length; i++) {
    const next = [i + 1];
    for (let j = 0; j < b.length; j++) {
      next.push(Math.min(next[j] + 1, row[j + 1] + 1, row[j] + (a[i] !== b[j])));
    }
    row = next;
  }
  return row[b.length];
}

function nearest(wanted) {
  let best = { word: "", distance: Infinity };
  for (const word of dictionary(100000)) {
    const distance = editDistance(wanted, word);
    if (distance < best.distance) best = { word, distance };
  }
  return { ...best, word: shout(best.word) };
}

nearest("angstrom")
"""


def dictionary(size: int) -> list[str]:
    return [f"word number {n}" for n in range(size)] + ["ångström"]


def main() -> None:
    with tickvm.Vm() as vm, tickvm.cpu_profile("words.html"):
        vm.define("dictionary", dictionary)
        vm.define("shout", str.upper)
        print(vm.run(SCRIPT, "words.js"))
        print("caught:", vm.run("try { shout(1) } catch (error) { `${error}` }"))
        try:
            vm.run("for (;;);", timeout=0.01)
        except tickvm.Error as error:
            print("stopped:", error.status)
    assert "editDistance" in Path("words.html").read_text(encoding="utf-8")
    print("wrote words.html")


if __name__ == "__main__":
    main()
