"""What every part passes around: turns, their meanings, and the dialogue's state."""
