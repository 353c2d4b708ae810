"""From a claim file to a study."""
