"""Conversations and transcription over HTTP and WebSocket, for any model."""
