// node compile.mjs PYODIDE_URL FOLDER OPTIMISATION
// Replaces each Python module in the folder with its bytecode.

const [loader, folder, optimisation] = process.argv.slice(2);
const env = { PYTHONNODEBUGRANGES: "1" }; // columns for tracebacks are a tenth of the size
const pyodide = await (await import(loader)).loadPyodide({ env });
pyodide.mountNodeFS("/files", folder);
pyodide.runPython(`
import pathlib, py_compile

for file in list(pathlib.Path("/files").rglob("*.py")):
    name = str(file.relative_to("/files"))
    py_compile.compile(file, file.with_suffix(".pyc"), name, doraise=True, optimize=${optimisation})
    file.unlink()
`);
