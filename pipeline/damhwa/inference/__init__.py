"""A model at work: its folder, the cascade of engines, conversations and batches."""
