"""Voice notes: what was said, and how. Only `settings` and `errors` import without the extra."""
