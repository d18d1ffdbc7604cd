"""The commands that serve an app in the browser."""
