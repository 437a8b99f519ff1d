"""Where the app and the samples are, in a checkout and in an installed wheel."""

from pathlib import Path


def app_folder() -> Path:
    """The folder that holds `app.py`, `pages/`, `.streamlit/` and `sample_data/`.

    A wheel keeps them inside the package, laid out as at the top of a checkout.
    """
    package = Path(__file__).resolve().parent
    installed = package / "_app"
    return installed if installed.is_dir() else package.parent
