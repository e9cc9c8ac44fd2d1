"""Opening whatever the user names: a session of their own, or a file from anywhere."""

from cua_tui.core.recording import Recording
from cua_tui.transcript import store
from cua_tui.transcript.images import FolderImages
from cua_tui.transcript.reading import read_folder


def read(source: str) -> Recording:
    folder = store.folder_of(source)
    return Recording(folder.name, read_folder(folder), FolderImages(folder))
