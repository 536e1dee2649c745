// Runs on the audio thread: hands the microphone over in blocks of 16-bit samples.
registerProcessor("capture", class extends AudioWorkletProcessor {
  block = new Int16Array(2048);
  filled = 0;

  process([[samples]]) {
    for (const sample of samples ?? []) {
      this.block[this.filled++] = 32767 * Math.max(-1, Math.min(1, sample));
      if (this.filled === this.block.length) {
        this.port.postMessage(this.block.slice().buffer);
        this.filled = 0;
      }
    }
    return true;
  }
});
