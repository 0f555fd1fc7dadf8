// Starts Pyodide from the page's own files, then passes each request to host.py with the record.

const RECORD = "/record/missmark-progress.sqlite";

async function inflate(base64) {
  const bytes = Uint8Array.fromBase64?.(base64) ?? Uint8Array.from(atob(base64), (each) => each.charCodeAt());
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
}

function unbundle(FS, folder, buffer) {
  const bytes = new Uint8Array(buffer);
  let at = bytes.indexOf(10) + 1;
  for (const [name, size] of JSON.parse(new TextDecoder().decode(bytes.subarray(0, at)))) {
    const path = `${folder}/${name}`;
    FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
    FS.writeFile(path, bytes.subarray(at, (at += size)), { canOwn: true });
  }
}

async function start(packed) {
  const files = {};
  const file = (name) => (files[name] ??= inflate(packed[name]));
  const text = async (name) => new TextDecoder().decode(await file(name));
  const module = async (name) => import(`data:text/javascript,${encodeURIComponent(await text(name))}`);
  self.fetch = async (url) =>
    new Response(await file(String(url).split("/").pop()), { headers: { "Content-Type": "application/wasm" } });
  const [{ loadPyodide }, emscripten] = await Promise.all(["pyodide.mjs", "pyodide.asm.mjs"].map(module));
  const pyodide = await loadPyodide({
    indexURL: "file:///",
    stdin: () => null, // or input() would never return
    createPyodideModule: emscripten.default,
    lockFileContents: await text("pyodide-lock.json"),
  });
  for (const name of ["libraries", "ours"]) unbundle(pyodide.FS, "/packages", await file(name));
  pyodide.FS.mkdirTree("/record");
  pyodide.pyimport("sys").path.append("/packages");
  const host = pyodide.pyimport("missmark.study.site.host").start(RECORD, () => postMessage({ running: true }));
  const { FS } = pyodide;
  return ({ channel, request, record }) => {
    if (record) FS.writeFile(RECORD, record);
    const reply = JSON.parse(host.respond(channel, JSON.stringify(request)));
    const now = FS.analyzePath(RECORD).exists && FS.readFile(RECORD);
    // SQLite counts every change in the file's header.
    const changed = now && now.subarray(0, 100).some((byte, at) => byte !== record?.[at]);
    return changed ? { reply, record: now, boxes: host.boxes() } : { reply };
  };
}

let respond;
onmessage = async ({ data }) => {
  try {
    if (data.files) respond = await start(data.files);
    postMessage(data.files ? {} : respond(data));
  } catch (error) {
    postMessage({ error: String(error).trim().split("\n").pop() });
  }
};
