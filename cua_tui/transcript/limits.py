"""The most that a transcript or another program's file may hold. docs/transcripts.md lists them."""

MAX_FILE_BYTES = 1_000_000_000
MAX_IMAGE_BYTES = 50_000_000
MAX_IMAGE_PIXELS = 64_000_000
MAX_NESTING = 100
