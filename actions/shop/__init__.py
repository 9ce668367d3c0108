"""The reference assistant's own actions. They are no part of the plugin."""
