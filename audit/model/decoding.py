"""Turn a file's bytes into text."""

from audit.errors import InputError


def decode(content: bytes, where: str) -> str:
    """UTF-8, Windows-1252, or what a byte-order mark names. Every line ends in a line feed."""
    from bs4.dammit import UnicodeDammit  # Slow to import.

    # The library takes an empty result for a failure, and logs it.
    if not content.strip(b"\xef\xbb\xbf\xff\xfe"):
        return ""
    decoded = UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"])
    text = decoded.unicode_markup
    if text is None or decoded.contains_replacement_characters:
        raise InputError(f"{where}: The encoding is unknown. Save the file as UTF-8.")
    return text.replace("\r\n", "\n").replace("\r", "\n")
