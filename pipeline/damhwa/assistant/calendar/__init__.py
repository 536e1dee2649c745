"""The calendar: its file, its occurrences, and edits to them."""
