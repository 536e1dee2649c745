"""Every reranker that `--reranker` can name."""

FIRST_CHOICE = "none"
MODEL1, MODEL2, MODEL3, MODEL4 = PAPER_MODELS = ("model1", "model2", "model3", "model4")
CONTEXT_FREE, DISCOURSE = "context-free", "discourse"
RERANKERS = (FIRST_CHOICE, *PAPER_MODELS, CONTEXT_FREE, DISCOURSE)
