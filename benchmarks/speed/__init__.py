"""Time through each interface, beside the alternatives."""
