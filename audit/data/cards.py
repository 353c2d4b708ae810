"""Find and read dataset cards."""

from functools import cache
from pathlib import Path

from audit.data.files import require_regular
from audit.model.card import Card
from audit.model.document import read_document
from audit.paths import bundled


def read_card(path: Path) -> Card:
    require_regular(path)
    document = read_document(path)
    return document.validate(Card, document.content)


@cache
def bundled_cards() -> dict[str, Card]:
    """The cards that ship with the package, by name."""
    cards = map(read_card, sorted(bundled("datasets").glob("*.yaml")))
    return {card.name: card for card in cards}
