"""For MkDocs: the pages that live outside docs/ join the site, and links to and from them follow."""

import re
from pathlib import Path

from mkdocs.structure.files import File

ROOT = Path(__file__).resolve().parent.parent
OUTSIDE = {"README.md": "index.md", "CHANGELOG.md": "changelog.md", "arff/README.md": "bundled.md"}


def on_files(files, config):
    for source, page in OUTSIDE.items():
        files.append(File.generated(config, page, content=(ROOT / source).read_text("utf-8")))
    return files


def on_page_markdown(markdown, **_):
    return re.sub(r"(?<=\]\()(?:\.\./|docs/)?([^)#:]+)(?=[)#])", lambda link: OUTSIDE.get(link[1], link[1]), markdown)
