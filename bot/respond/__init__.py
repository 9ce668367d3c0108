"""Acknowledgements for customers and drafts for agents: prompt, generator, guard."""
