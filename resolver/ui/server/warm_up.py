"""Load and compile the engine before it is needed.

The first page imports neither pandas nor the engine. Once it is drawn, a thread loads them.
`python -m resolver.ui.server.warm_up` only compiles, as `resolver compile` does.
"""

import subprocess
import threading
from collections.abc import Iterable
from contextlib import suppress
from importlib import import_module

from resolver.core.processes import module_call

_FIRST_PAGE = (
    *("resolver.ui.screens.projects", "numpy", "PIL.Image"),
    *("streamlit.material_icon_names", "streamlit.elements.lib.image_utils"),
)
_ENGINE = ("resolver.project.project", "resolver.api", "resolver.ui.screens.overview")
_ROWS = 150

_started = threading.Lock()
_importing = threading.Lock()


def compile_engine() -> None:
    """Resolve small tables, which compiles the kernels or loads them from the cache."""
    from resolver.api import resolve
    from resolver.samples.bundled import SAMPLES
    from resolver.tables.reading import read_table

    for sample in SAMPLES.values():
        frame = read_table(sample.records_path).frame.head(_ROWS)
        resolve(frame, sample.id_column).explain(*frame[sample.id_column][:2])


def preload_first_page() -> None:
    """Once the server listens: import the first page while the browser loads its code."""
    threading.Thread(target=_import, args=(_FIRST_PAGE,), name="preload", daemon=True).start()


def start() -> None:
    """Begin to load the engine on a thread, if that has not been done."""
    if _started.acquire(blocking=False):
        threading.Thread(target=_load_engine, name="warm-up", daemon=True).start()


def wait_for_imports() -> None:
    """Call before a page runs: two threads that import one library at once can deadlock."""
    with _importing:
        pass


def is_compiled() -> bool:
    """Whether a run would find its kernels compiled."""
    import_module("resolver.pipeline")
    from resolver.core import compiled

    return compiled.is_cached()


def _import(modules: Iterable[str]) -> None:
    with _importing:
        for module in modules:
            with suppress(Exception):  # The page that needs the module will show the error.
                import_module(module)


def _load_engine() -> None:
    _import(_ENGINE)
    if not is_compiled():
        # Compiling holds the GIL for many seconds, so in this process it would stall the pages.
        with suppress(OSError):
            subprocess.run(**module_call(__name__), stderr=subprocess.DEVNULL, check=False)


if __name__ == "__main__":
    compile_engine()
