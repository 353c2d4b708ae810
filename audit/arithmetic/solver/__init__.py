"""Whether printed scores can exist together. Pure functions; `decide.decide` is the way in."""
