"""Whisper on ONNX Runtime."""

ENCODER, DECODER, PROBE = "encoder.onnx", "decoder.onnx", "probe.onnx"
STAND_INS, VOCABULARY, TOKENIZER = "stand_ins.npy", "vocabulary.json", "tokenizer.json"
