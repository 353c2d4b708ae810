"""What depends on the kind of answer that a model gives. Today that is a class."""

from audit.targets.classes import Classes

Target = Classes

__all__ = ["Classes", "Target"]
