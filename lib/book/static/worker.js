// The worker behind python.js. Its first message starts Pyodide; each later one is a call.
const CALL = `
import json
from pkgutil import resolve_name

lambda target, parameters: json.dumps(resolve_name(target)(*json.loads(parameters)))
`;
let call;

function cutOff(error) {
  postMessage({ cutOff: true });
  throw error;
}

// Pyodide fetches its own files and reports neither progress nor failure, so all fetches are watched.
function watchDownloads(home, sizes) {
  const plainFetch = self.fetch;
  let received = 0;
  const total = Object.values(sizes).reduce((a, b) => a + b);
  async function count(body, missing) {
    const reader = body.getReader();
    for (let piece; !(piece = await reader.read()).done; missing -= piece.value.length) {
      postMessage({ share: (received += piece.value.length) / total });
    }
    if (missing) throw new Error("A file ended early.");
  }
  self.fetch = async (address, options) => {
    const response = await plainFetch(address, options).catch(cutOff);
    if (!response.ok) cutOff(new Error(response.statusText));
    count(response.clone().body, sizes[String(address).slice(home.length)]).catch(cutOff);
    return response;
  };
}

// When memory may not grow, Python raises MemoryError. Unchecked, it could take the whole tab down.
function capMemory(megabytes) {
  const { grow } = WebAssembly.Memory.prototype;
  WebAssembly.Memory.prototype.grow = function (pages) {
    if (this.buffer.byteLength + pages * 2 ** 16 > megabytes * 2 ** 20) throw new RangeError();
    return grow.call(this, pages);
  };
}

async function start({ runtime, megabytes, readers }) {
  const packages = { ...runtime.packages, ...(readers && runtime.readers) };
  watchDownloads(runtime.home, { ...runtime.pyodide, ...packages });
  capMemory(megabytes);
  const archives = Object.keys(packages).map(async (name) => {
    return (await fetch(runtime.home + name)).arrayBuffer();
  });
  const indexURL = runtime.home + runtime.folder;
  const [{ loadPyodide }] = await Promise.all(
    ["pyodide.mjs", "pyodide.asm.mjs"].map((name) => import(indexURL + name)),
  ).catch(cutOff);
  const pyodide = await loadPyodide({ indexURL, stdout() {}, stderr() {} });
  const extractDir = pyodide.runPython("import site; site.getsitepackages()[0]");
  for (const archive of archives) pyodide.unpackArchive(await archive, "zip", { extractDir });
  pyodide.runPython("import numpy");
  call = pyodide.runPython(CALL);
}

onmessage = async ({ data }) => {
  try {
    postMessage({ result: call ? call(data.target, data.parameters) : await start(data) });
  } catch (error) {
    const kind = !call ? "failed" : error.name === "PythonError" ? "raised" : "crashed";
    postMessage({ [kind]: String(error.message || error).trim().split("\n").at(-1) });
  }
};
