"""A Rasa project on disk: finding it, writing the reference one, and adding Attune to another."""
