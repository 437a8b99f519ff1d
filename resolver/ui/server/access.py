"""Who may see the app. Without sign-in, only this machine can reach it."""

import ipaddress
import time
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

from resolver.errors import InputError

LOCAL_HOSTS = ("localhost", "127.0.0.1", "::1")
GUIDE = "docs/sharing.md shows how."
_PROVIDER_KEYS = ("client_id", "client_secret", "server_metadata_url")


@dataclass(frozen=True)
class SignIn:
    """A complete set-up of Streamlit's OIDC sign-in. A provider of None is the unnamed one."""

    host: str
    redirect_uri: str
    providers: tuple[str | None, ...]
    allowed: frozenset[str]
    assume_verified: bool
    """Whether an address counts as verified when the provider does not say."""

    def admits(self, claims: Mapping[str, Any]) -> bool:
        """Whether a signed-in visitor is on the list, by an address that is verified."""
        if str(claims.get("email_verified", self.assume_verified)).lower() != "true":
            return False
        return str(claims.get("email") or "").lower() in self.allowed


def seconds_left(claims: Mapping[str, Any]) -> float:
    """Until the provider's token expires. Streamlit's own cookie would last for 30 days."""
    return float(claims.get("exp") or 0) - time.time()


def read_sign_in(secrets: Mapping[str, Any]) -> SignIn | None:
    """The set-up in Streamlit's secrets. Half of one is an error, never an open door."""
    if "auth" not in secrets and "access" not in secrets:
        return None
    auth, access = _section(secrets, "auth"), _section(secrets, "access")
    named = {name: keys for name, keys in auth.items() if isinstance(keys, Mapping)}
    providers = tuple(
        name
        for name, keys in [(None, auth), *named.items()]
        if all(keys.get(key) for key in _PROVIDER_KEYS)
    )
    host = urlsplit(redirect_uri := str(auth.get("redirect_uri", ""))).hostname
    if not (host and providers and auth.get("cookie_secret")):
        raise InputError(
            "Sign-in is only partly set up: [auth] needs redirect_uri, cookie_secret, "
            f"{', '.join(_PROVIDER_KEYS)}. {GUIDE}"
        )
    for name in providers:
        if name and "_" in name:
            raise InputError(
                f"Streamlit allows no underscore in a provider's name. Rename [auth.{name}] to "
                f"[auth.{name.replace('_', '-')}]."
            )
    users = access.get("allowed_users")
    if not (isinstance(users, list) and users and all("@" in str(user) for user in users)):
        raise InputError(
            "Sign-in needs a list of email addresses, as allowed_users under [access]. " + GUIDE
        )
    allowed = frozenset(str(user).strip().lower() for user in users)
    return SignIn(host, redirect_uri, providers, allowed, access.get("assume_verified") is True)


def is_loopback(address: str | None) -> bool:
    """Whether only this machine can reach the address. Names are never looked up."""
    try:
        return address == "localhost" or ipaddress.ip_address(address or "").is_loopback
    except ValueError:
        return False


def check_exposure(address: str | None, hosts: Iterable[str], sign_in: SignIn | None) -> None:
    """Refuse to serve other machines, directly or through a proxy's host name, without sign-in.

    To Streamlit, no address means every interface and no hosts means any.
    """
    places = [address or "every address", *(list(hosts) or ["any host name"])]
    public = [place for place in places if not is_loopback(place)]
    if public and sign_in is None:
        raise InputError(
            f"Serving {public[0]} would show your data to other machines. "
            f"Set up sign-in and a list of allowed users first; {GUIDE}"
        )


def _section(secrets: Mapping[str, Any], name: str) -> Mapping[str, Any]:
    section = secrets.get(name)
    return section if isinstance(section, Mapping) else {}
