"""From labelled messages to a calibrated model folder."""
