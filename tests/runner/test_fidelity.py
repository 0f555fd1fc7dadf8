"""The sandbox's kernel against a real one."""

from functools import partial
from pathlib import Path

import nbformat
import pytest

from missmark.runner import running
from missmark.runner.kernel import Limits
from missmark.runner.ordinary import OrdinaryKernel
from runner.conftest import PRECIOUS
from runner.reading import shown

CELLS = {
    "first history": "_, _i, Out, sorted(name for name in globals() if name[:2] == '__')",
    "not imported": "import sys\n{'numpy', 'matplotlib', 'PIL'} & set(sys.modules)",
    "found": "import importlib.util as u\nu.find_spec('numpy').name, 'numpy' in sys.modules",
    "package only": "import matplotlib\nmatplotlib.pyplot",
    "dependencies": "print(sorted(n for n in sys.modules if n[:4] in ('matp', 'nump', 'PIL.')))",
    "value": "x = 6 * 7\nx",
    "history": "_ + 1, len(In), __name__",
    "shell's name": "type(get_ipython())",
    "more history": "Out[6], _6, _i6, _ii",
    "history magic": "%history -n 6",
    "store": "%store x\ndel x\n%store -r x\nx",
    "folder": "import os\nos.getcwd().split(os.sep)[-3:], _dh[0].name",
    "options": "import numpy\nnumpy.set_printoptions(precision=2)",
    "options kept": "numpy.array([1 / 3])",
    "semicolon": "x;",
    "streams": "import sys\nprint('é')\nprint('b', file=sys.stderr)",
    "error": "1 / 0",
    "syntax error": "def f(:",
    "unknown magic": "%nonsense",
    "await": "import asyncio\nawait asyncio.sleep(0, 'slept')",
    "running loop": "asyncio.get_running_loop().is_running()",
    "line magic": "%precision 2\n3.14159",
    "cell magic": "%%writefile made.py\nvalue = 5",
    "written module": "import made\nmade.value",
    "sibling module and data": "import helper\nhelper.read()",
    "capture": "%%capture held\nprint('hidden')",
    "captured": "held.stdout",
    "shell": "lines = !echo hello\nlines",
    "terminal": "!echo {x}; echo b >&2; exit 3",
    "exit code": "_exit_code",
    "script": "!echo 'echo ran' > s; chmod +x s; cp -p s t; touch t; timeout 9 ./t",
    "rich": "from IPython.display import HTML, clear_output\nHTML('<b>a</b>')",
    "update": "display('old', display_id='d').update('new')",
    "clear": "print('gone')\nclear_output(wait=True)\nprint('kept')",
    "figure": "%matplotlib inline\nimport matplotlib.pyplot as plt\nplt.plot([1, 2]);",
    "widget": "import ipywidgets\nipywidgets.IntSlider(3)",
    "caught": "out = ipywidgets.Output()\nwith out:\n    print('in')\n    1 / 0\nprint('after')",
    "held": "[output.get('text') or output['ename'] for output in out.outputs]",
    "interact": "ipywidgets.interact(lambda x: 1 / x, x=(-2, 2)) and None",
    "source": "import inspect\ndef f(a): return a + 1\ninspect.getsource(f)",
    "pool": "import multiprocessing as m\nm.get_context('fork').Pool(2).map(f, [1])",
    "patched input": "import builtins\nbuiltins.input = str\ninput('a')",
    "input": "input('?')",
    "exit": "exit()",
    "after exit": "x",
    "crash": "import os\nos._exit(1)",
    "after crash": "x",
}


FOLDER = Path("/course/autograded/ann/hw")


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    top = tmp_path_factory.mktemp("given")
    (top / "helper.py").write_text("def read(): return open('data/a.txt').read()")
    (top / "a.txt").write_text("contents")
    return {"helper.py": top / "helper.py", "data/a.txt": top / "a.txt"}


@pytest.fixture(scope="module")
def real(files, tmp_path_factory):
    profile = {"IPYTHONDIR": str(tmp_path_factory.mktemp("ipython"))}
    start = partial(OrdinaryKernel, "python3", profile, folder=FOLDER)
    return running.run(list(CELLS.values()), start, Limits(), files)


def test_every_cell_gives_what_a_real_kernel_gives(run, files, real):
    ours = run(*CELLS.values(), files=files, folder=FOLDER)

    def brief(results):
        return {
            name: (shown(result), [sorted(out.get("data", ())) for out in result.outputs])
            for name, result in zip(CELLS, results, strict=True)
        }

    assert brief(ours) == brief(real)
    assert brief(ours)["figure"][1] == [["image/png", "text/plain"]]
    assert brief(ours)["sibling module and data"][0] == ["'contents'"]
    assert brief(ours)["not imported"][0] == ["set()"]
    assert brief(ours)["caught"][0] == ["after\n"]
    assert brief(ours)["held"][0] == ["['in\\n', 'ZeroDivisionError']"]
    assert brief(ours)["after crash"][0] == ["42"]
    for result in ours:
        nbformat.v4.new_code_cell(outputs=nbformat.from_dict(result.outputs))  # validates


def test_output_from_c_and_child_processes_is_kept(run):
    (result,) = run("import os\nos.system('echo below');")
    assert shown(result) == ["below\n"]


def test_a_stored_variable_reaches_the_students_next_notebook_and_nobody_elses(run, tmp_path):
    run("x = 6\n%store x", keep_in=tmp_path)
    kept = {str(p.relative_to(tmp_path)): p for p in tmp_path.rglob("*") if p.is_file()}
    assert shown(run("%store -r\nx", files=kept)[0]) == ["6"]
    assert shown(run("%store -r\nx")[0]) == ["NameError"]


def test_a_widget_cannot_take_an_answer(run):
    answer = f"display({{{PRECIOUS!r}: 1}}, raw=True)"
    (result,) = run(f"import ipywidgets\nwith ipywidgets.Output(): print('a'), {answer}")
    assert [output["data"] for output in result.outputs] == [{PRECIOUS: 1}]


def test_a_pool_of_new_interpreters_shares_its_locks(run):
    cell = "from multiprocessing import get_context\nget_context('spawn').Pool(1).map(abs, [-1])"
    assert shown(run(cell)[0]) == ["[1]"]


def test_a_forgotten_breakpoint_is_passed_over(run):
    assert shown(run("breakpoint()\n1")[0]) == ["1"]


def test_nothing_carries_over(run):
    draw = "import random, numpy\nrandom.random(), numpy.random.rand()"
    leave = "left = numpy.pi = 3\nimport this\nopen('/tmp/left', 'w'), open('left', 'w')"
    look = (
        "from os import listdir, path\nfrom sys import modules\n"
        "'left' in dir(), numpy.pi == 3, 'this' in modules, path.exists('/tmp/left'), listdir()"
    )
    first, second = run(draw, leave), run(draw, look)
    assert not set(eval(shown(first[0])[0])) & set(eval(shown(second[0])[0]))
    assert shown(second[1]) == ["(False, False, False, False, [])"]


def test_the_warm_up_leaves_no_names_or_figures(run):
    names, figures = run("%who_ls", "import matplotlib.pyplot as plt\nplt.get_fignums()")
    assert shown(names) == shown(figures) == ["[]"]


@pytest.mark.parametrize(
    ("name", "text", "cell"),
    [
        ("cycler.py", "own = 7", "import cycler\ncycler.own"),
        ("matplotlibrc", "font.size: 7", "import matplotlib as m\nint(m.rcParams['font.size'])"),
    ],
)
def test_a_file_can_change_a_library_that_was_already_imported(run, tmp_path, name, text, cell):
    (tmp_path / name).write_text(text)
    assert shown(run(cell, files={name: tmp_path / name})[0]) == ["7"]
