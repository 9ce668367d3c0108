"""When a person is brought in, and the store that says who has each conversation."""
