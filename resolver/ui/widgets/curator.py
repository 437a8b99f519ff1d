"""Who is working: the visitor who is signed in, or else whoever has given a name."""

from urllib.parse import quote, unquote

import streamlit as st

from resolver.ui.widgets import common, navigation

_COOKIE, _NAME, _FIELD = "entity-curator-name", "curator.name", "curator.field"
_LONGEST, _KEPT_SECONDS = 60, 365 * 24 * 3600


def who() -> str | None:
    """None stands for the login name of the account that runs the server."""
    return navigation.visitor() or _name() or None


def name_field() -> None:
    """Ask for a name. The browser keeps it, so that it outlasts a refresh."""
    st.session_state[_FIELD] = _name()
    st.text_input(
        "Your name",
        key=_FIELD,
        max_chars=_LONGEST,
        on_change=_rename,
        placeholder="Optional",
        help="The history credits your work to it. Curators with different names get different "
        "questions.",
    )
    if _NAME in st.session_state:
        # `quote` leaves nothing that could end the string or the script.
        cookie = f"{_COOKIE}={quote(_name(), safe='')}; path=/; samesite=strict"
        seconds = _KEPT_SECONDS if _name() else 0
        script = f'<script>document.cookie = "{cookie}; max-age={seconds}"</script>'
        st.html(f'<span class="ec-hidden"></span>{script}', unsafe_allow_javascript=True)


def _name() -> str:
    return str(st.session_state.get(_NAME, _from_cookie()))


def _from_cookie() -> str:
    return _tidy(unquote(st.context.cookies.get(_COOKIE, "")))


def _rename() -> None:
    st.session_state[_NAME] = _tidy(st.session_state[_FIELD])
    common.forget()  # Some remembered answers depend on who asks.


def _tidy(name: str) -> str:
    return " ".join(name.split())[:_LONGEST]
