"""Every command as a function. `audit` itself exports them, and imports each on first use."""
