"""One module for each kind of claim that needs a re-run."""
