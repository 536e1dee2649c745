"""From a domain and its corpus to a model."""
