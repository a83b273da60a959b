"""Keeping users' text as text, wherever it is shown."""

import html
import re


def quoted(text: object) -> str:
    """A user's word, for use in a message: short, on one line, and in “quotes”."""
    line = re.sub(r"[\s“”]+", " ", str(text)).strip()
    return f"“{line if len(line) <= 60 else line[:59] + '…'}”"


def as_markdown(message: str) -> str:
    """A message for Streamlit, which reads Markdown. Quoted words become code, where nothing is markup."""
    parts = re.split("“(.*?)”", " ".join(message.split()))
    parts[::2] = [re.sub(r"([\\`*_\[\]<>$~#|])", r"\\\1", part) for part in parts[::2]]
    parts[1::2] = ["`" + (part.replace("`", "'") or " ") + "`" for part in parts[1::2]]
    return "".join(parts)


def as_text(text: str) -> str:
    """A user's own sentence for Streamlit: every mark is escaped, and no address becomes a link."""
    escaped = re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", " ".join(text.split()))
    return re.sub(r"(:|@|www)(?=\S)", "\\1\u2060", escaped)  # a word joiner, which is invisible


def decoded(raw: bytes) -> str:
    """The text of a file: by its byte-order mark, or as UTF-8, or as Windows-1252.

    Statistical detectors garble short files, even valid UTF-8. This decoder tries encodings in order.
    """
    from bs4.dammit import UnicodeDammit

    return UnicodeDammit(raw, user_encodings=["utf-8", "windows-1252", "latin-1"]).unicode_markup or ""


def as_label(text: str) -> str:
    """Text for a Plotly label, which reads some HTML."""
    return html.escape(text, quote=False)


def as_cell(text: str) -> str:
    """Text for a spreadsheet cell, in which a leading =, +, - or @ would start a formula."""
    return "'" + text if text.lstrip().startswith(("=", "+", "-", "@")) else text
