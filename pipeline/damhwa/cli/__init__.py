"""The `damhwa` command: thin functions over the library, each importing only what it runs."""
