"""Uploaded tables: what was assumed about each file, and the user's say in it."""

from functools import partial

import streamlit as st
from streamlit.typing import UploadedFile

from resolver.core.wording import counted
from resolver.errors import ResolverError
from resolver.tables.reading import SUFFIXES, read_tables
from resolver.tables.table import SEPARATORS, ReadOptions, Table
from resolver.ui.widgets import common, databases
from resolver.ui.widgets.markup import plain, tag

_ENCODINGS = ("utf-8", "utf-16", "cp1252", "cp1250", "cp1251", "mac_roman", "shift_jis", "gb18030")
_QUOTES = {"Enclose cells": True, "Are ordinary characters": False}
_PREVIEW_ROWS = 50
_PREVIEWS = 20
# With more files, their previews would push the next step off the screen.
_OPEN_PREVIEWS = 2
_GUESS = "Work it out"


def tables(key: str) -> list[Table]:
    """The uploaded files, or a database's rows, as tables; none until all can be read."""
    ways = ["Files", "A database"]
    way = st.segmented_control("Read from", ways, default=ways[0], required=True, key=f"{key}-way")
    if way != ways[0]:
        return databases.tables(key)
    uploads = st.file_uploader(
        "One file, or one for each source",
        common.suffixes(SUFFIXES),
        accept_multiple_files=True,
        key=key,
    )
    folded = len(uploads) > _OPEN_PREVIEWS
    read = [_tables(file, place, folded) for place, file in enumerate(uploads)]
    return [table for found in read for table in found] if all(read) else []


def _tables(file: UploadedFile, place: int, folded: bool) -> list[Table]:
    """Show how one upload was read. A zip archive may hold several tables; a bad file has none."""
    options = _options(file.file_id)
    read = common.remembered(
        f"table-{place}", (file.file_id, options), partial(_read, file, options)
    )
    found = [] if isinstance(read, str) else read
    with st.container(border=True):
        above = st.container()
        label = "Not read right? Set the encoding, separator, header row or sheet"
        if any(table.format == "SQLite" for table in found):
            label = "Read another table of this file"
        fold = st.expander("See the first rows, or set how they are read" if folded else label)
        previews = fold.container() if folded else above
        with above:
            if isinstance(read, str):
                st.error(plain(read))
            for table in found[:_PREVIEWS]:
                st.html(tag("div", table.summary(), kind="ec-name"))
                for note in table.notes:
                    st.warning(plain(note))
                with previews:
                    common.table(table.frame.head(_PREVIEW_ROWS), 5)
            if len(found) > _PREVIEWS:
                common.muted(f"The archive has {counted(len(found), 'table')} in all.")
        with fold:
            _overrides(file.file_id, found, options)
    return found


def _read(file: UploadedFile, options: ReadOptions) -> list[Table] | str:
    try:
        with st.spinner("Reading"):
            return read_tables([(file.name, file.getvalue())], options)
    except ResolverError as error:
        return str(error)


def _options(key: str) -> ReadOptions:
    def chosen(name: str) -> str | None:
        value: str | None = st.session_state.get(f"{key}-{name}")
        return value

    return ReadOptions(
        encoding=chosen("encoding"),
        separator=chosen("separator"),
        header_row=st.session_state.get(f"{key}-header"),
        sheet=chosen("sheet"),
        quotes=_QUOTES.get(chosen("quotes") or ""),
    )


def _overrides(key: str, found: list[Table], options: ReadOptions) -> None:
    """The widgets that `_options` reads. A file that could not be read gets all of them."""

    def choice(label: str, name: str, values: list[str], free: bool = True) -> None:
        st.selectbox(
            label, values, None, key=f"{key}-{name}", placeholder=_GUESS, accept_new_options=free
        )

    formats = {table.format for table in found} or {"text", "workbook"}
    sheets = list(dict.fromkeys(sheet for table in found for sheet in table.sheets))
    with st.container(horizontal=True):
        if formats - {"workbook", "parquet", "SQLite"}:
            choice("Encoding", "encoding", list(_ENCODINGS))
        if "text" in formats or options.separator:
            choice("Separator", "separator", list(SEPARATORS))
            choice("Quotation marks", "quotes", list(_QUOTES), free=False)
        if "workbook" in formats or len(sheets) > 1:
            choice("Table" if formats == {"SQLite"} else "Sheet", "sheet", sheets)
        if not found or any(table.assumed.header_row is not None for table in found):
            st.number_input(
                "Header row (0 for none)", 0, value=None, key=f"{key}-header", placeholder=_GUESS
            )
        if formats == {"parquet"}:
            common.muted("A Parquet file states all of this itself.")
