"""Scoring a model on labelled messages."""
