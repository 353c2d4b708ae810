"""Keep a stranger's text as text, in each place that it is written."""

import re

# Control characters, those that reorder what is displayed, and those that XML forbids.
_UNSAFE = re.compile(
    r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)
# GitHub's runner obeys '::name::' at the start of a line, where wrapping can put any word,
# and '##[name]' anywhere.
_RUNNER_COMMAND = re.compile(r":(?=:)|#(?=#\[)")
_MARKDOWN_SYNTAX = re.compile(
    r"""[\\`*\[\]|~$]
    | (?<![^\W_])_ | _(?![^\W_])      # within a word an underscore is no emphasis
    | <(?![\s=]|$) | &(?=\#?\w+;)     # tags and entities
    | ^[>\#] | ^[-+=](?![\d.]) | \#$  # block markers, and the end of a heading
    """,
    re.VERBOSE,
)
_LIST_NUMBER = re.compile(r"^(\d+)([.)](?: |$))")
# GitHub finds mentions, references, addresses and emoji after it has removed backslashes.
_AUTOMATIC_LINK = re.compile(
    r"@(?=[\w\\.-])|(?<!&)#(?=\d)|\bGH-(?=\d)|:(?=//|[\w+-]+:)|www(?=\.)", re.IGNORECASE
)
_WORD_JOINER = "&#8288;"
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?", re.IGNORECASE)


def _visible(text: str) -> str:
    return _UNSAFE.sub("\N{REPLACEMENT CHARACTER}", text)


def line(text: str) -> str:
    """One line without control characters: fit for an HTML or XML writer to escape."""
    return _visible(" ".join(text.split()))


def plain(text: str) -> str:
    """For a terminal or a CI log; line breaks stay. Give it to rich as `Text`, not as markup."""
    return _RUNNER_COMMAND.sub(r"\g<0> ", _visible("\n".join(text.splitlines())))


def markdown(text: str) -> str:
    """For running text, a heading or a table cell. Only what would be syntax is escaped."""
    escaped = _LIST_NUMBER.sub(r"\1\\\2", _MARKDOWN_SYNTAX.sub(r"\\\g<0>", line(text)))
    return _AUTOMATIC_LINK.sub(rf"\g<0>{_WORD_JOINER}", escaped)


def markdown_code(text: str) -> str:
    """A code span, fenced by more backticks than the text has in a row. Not for table cells."""
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    padding = " " if "`" in text else ""
    return f"{fence}{padding}{line(text)}{padding}{fence}"


def cell(text: str) -> str:
    """For CSV: what a spreadsheet would run as a formula gets a leading apostrophe."""
    formula = text.lstrip().startswith(("=", "+", "-", "@")) or text.startswith(("\t", "\r"))
    return f"'{text}" if formula and not _NUMBER.fullmatch(text) else text
