"""What any program needs of its machine: the cache, downloads, workers, a journal, progress, and errors."""
