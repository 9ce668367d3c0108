"""Voice notes: what was said, and how.

Only `settings`, `errors`, `files` and `corpora` import without the extra.
"""
