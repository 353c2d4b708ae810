"""The datasets that the arithmetic works backwards to."""

from audit.arithmetic import KnownDataset
from audit.data.cards import bundled_cards


def known_datasets() -> list[KnownDataset]:
    return [KnownDataset(name, card.rows) for name, card in bundled_cards().items()]
