from harness.store.folder import Folder


def refresh(folder: Folder) -> None:
    """Writes report.html, unless it is current."""
