"""Saved sessions: writing them, reading them and other programs' files, and exporting them.

A *transcript* is a folder with a *journal* of events and the images that they name. The *store*
holds the user's own transcripts. An *archive* is a transcript as one ZIP file.
"""
