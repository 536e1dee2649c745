"""The assistant in the service: its routes and its page."""
