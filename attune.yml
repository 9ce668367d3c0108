# Everything here takes effect on a restart, with no retraining. docs/configuration.md lists
# every setting. ATTUNE_SECTION__KEY in the environment overrides `section: key:`.
