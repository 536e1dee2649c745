"""Files in and out: turn files, subtitles, contacts, and other toolkits' corpora."""
