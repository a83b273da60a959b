"""Users' text stays text."""

from dashboard.spec.text import as_markdown, as_text


def test_users_text_is_never_markup():
    assert as_markdown("No “![a](b) `c`” *here*") == r"No `![a](b) 'c'` \*here\*"
    assert as_text("![a](b) $x$").replace("\u2060", "") == r"\!\[a\]\(b\) \$x\$"
