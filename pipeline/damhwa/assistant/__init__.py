"""The schedule assistant: its calendar, its dialogue and its web page."""
