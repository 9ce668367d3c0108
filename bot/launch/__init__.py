"""Running a whole assistant on one machine: `attune up`."""
