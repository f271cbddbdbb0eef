// Run by the build, in Node.js. Compiling takes much of Python's start in a browser, so the modules
// that every start imports are replaced by their bytecode, which only that very Python can make.
import { argv } from "node:process";
import { loadPyodide } from "pyodide";

const pyodide = await loadPyodide();
pyodide.mountNodeFS("/runtime", argv[2]);
pyodide.runPython(`
import site, sys
from pathlib import Path
from py_compile import PycInvalidationMode, compile
from zipfile import ZIP_DEFLATED, ZipFile

standard = next(path for path in sys.path if path.endswith(".zip"))
packages = site.getsitepackages()[0]
ZipFile("/runtime/numpy.zip").extractall(packages)
import dataclasses, heapq, html, json, pkgutil, traceback, tracemalloc
import numpy.ma, numpy.random

loaded = {getattr(module, "__file__", None) for module in sys.modules.values()}
for archive, home in {"python_stdlib.zip": standard, "numpy.zip": packages}.items():
    with ZipFile(f"/runtime/{archive}") as old:
        files = {name: old.read(name) for name in old.namelist()}
    sources = [name for name in files if name.endswith(".py") and f"{home}/{name}" in loaded]
    assert sources, f"nothing was imported from {home}"
    for name in sources:
        Path("/source").write_bytes(files.pop(name))
        compile("/source", "/code", f"{home}/{name}", True, 0, PycInvalidationMode.UNCHECKED_HASH)
        files[f"{name}c"] = Path("/code").read_bytes()
    with ZipFile(f"/runtime/{archive}", "w", ZIP_DEFLATED) as new:
        for name, content in files.items():
            new.writestr(name, content)
`);
