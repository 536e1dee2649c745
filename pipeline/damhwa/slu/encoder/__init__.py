"""A small pretrained Transformer beside the SVMs: multilingual MiniLM, with what a domain taught it."""

LAYERS, HEADS, WIDTH = 12, 12, 384
MOST_TOKENS = 256
EPSILON = 1e-12
WORDS = "embeddings.word_embeddings.weight"
GRAPH, VOCABULARY = "encoder.onnx", "vocabulary.json"
