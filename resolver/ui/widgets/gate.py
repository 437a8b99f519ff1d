"""Access control: nothing after `admit` runs for a visitor who may not see the data."""

from pathlib import Path
from typing import Any

import streamlit as st

from resolver.errors import InputError
from resolver.ui.server.access import SignIn, check_exposure, read_sign_in, seconds_left
from resolver.ui.widgets.markup import plain

_EXPIRY_CHECK_SECONDS = 30


def admit() -> str | None:
    """The signed-in visitor's address, or None on a private machine. Stops the script otherwise."""
    try:
        sign_in = read_sign_in(_secrets())
        address, hosts = st.get_option("server.address"), st.get_option("server.allowedHosts")
        check_exposure(address, hosts, sign_in)
    except InputError as error:
        st.title("Entity Curator is locked")
        st.error(plain(error))
        st.stop()
    if sign_in is None:
        return None
    if not st.user.get("is_logged_in") or has_expired():
        _invite(sign_in)
        st.stop()
    if not sign_in.admits(st.user.to_dict()):
        _turn_away()
        st.stop()
    with st.sidebar:
        st.fragment(leave_if_expired, run_every=_EXPIRY_CHECK_SECONDS)()
    return str(st.user["email"])


def has_expired() -> bool:
    """Whether a visitor's sign-in has run out. Callbacks and dialogs do not pass `admit`."""
    return bool(st.user.get("is_logged_in")) and seconds_left(st.user.to_dict()) <= 0


def leave_if_expired() -> None:
    if has_expired():
        st.rerun()


def _secrets() -> dict[str, Any]:
    if st.secrets.load_if_toml_exists():
        return st.secrets.to_dict()
    # Streamlit takes a file with a typing error for no file, which would turn sign-in off.
    if any(Path(file).exists() for file in st.get_option("secrets.files")):
        raise InputError("The secrets file cannot be read as TOML. The app's terminal says why.")
    return {}


def _invite(sign_in: SignIn) -> None:
    st.title("Entity Curator")
    if has_expired():
        st.info("Your sign-in has expired. An action that you took after that was not done.")
    st.write("Sign in to see the projects on this server.")
    for provider in sign_in.providers:
        label = "Sign in" if provider is None else f"Sign in with {plain(provider)}"
        st.button(label, type="primary", on_click=st.login, args=(provider,))


def _turn_away() -> None:
    st.title("You are not on the list")
    address = plain(st.user.get("email") or "An account with no email address")
    st.write(
        f"{address} is not among this server's allowed users, or the address is not verified. "
        "Ask whoever runs the server to add you."
    )
    st.button("Sign out", on_click=st.logout)
