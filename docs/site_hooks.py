"""Makes the site from pages that are written to be read in the repository.

Those pages link to files outside docs/, which MkDocs does not know. Here the README becomes the home page, a
link from a `name` to its source leads to that name in the API reference, and any other file gets a page.
"""

import posixpath
import re
from pathlib import Path

from mkdocs.exceptions import PluginError
from mkdocs.structure.files import File, InclusionLevel

ROOT = Path(__file__).resolve().parents[1]
_LINK = re.compile(r"\[([^\[\]]*)\]\((?![a-z]+:)([^)#\s]+)(#[^)\s]*)?\)")
_NAME = re.compile(r"`([\w.]+)`")
_LANGUAGES = {".py": "python", ".ts": "typescript"}


def on_files(files, config):
    modules = re.findall(r"api/([\w.]+)\.md", str(config.nav))
    waiting = [ROOT / "README.md", *(Path(page.abs_src_path) for page in files.documentation_pages())]
    pages = {_page_of(path): None for path in waiting}

    def relinked(link, path):
        text, address, anchor = link.groups(default="")
        target = (path.parent / address).resolve()
        if not (target.exists() and target.is_relative_to(ROOT)):
            raise PluginError(f"{path} links to {address}, which is not in the repository.")
        if (name := _NAME.fullmatch(text)) and target.is_relative_to(ROOT / "src"):
            module = _public_module(target, modules)
            page, anchor = f"api/{module}.md", f"#{module}.{name[1]}"
        elif (page := _page_of(target)).endswith(".md") and page not in pages:
            pages[page] = None
            waiting.append(target)
        return f"[{text}]({posixpath.relpath(page, posixpath.dirname(_page_of(path)) or '.')}{anchor})"

    while waiting:
        path = waiting.pop()
        text = _markdown_of(path)
        if path.suffix == ".md" or path.is_dir():
            text = _LINK.sub(lambda link, path=path: relinked(link, path), text)
        pages[_page_of(path)] = text

    for page, text in (pages | {f"api/{module}.md": f"::: {module}" for module in modules}).items():
        if written := files.get_file_from_path(page):
            files.remove(written)
        inclusion = InclusionLevel.NOT_IN_NAV if page.startswith("files/") else InclusionLevel.INCLUDED
        files.append(File.generated(config, page, content=text, inclusion=inclusion))


def _page_of(path):
    if path == ROOT / "README.md":
        return "index.md"
    if path.is_relative_to(ROOT / "docs"):
        return path.relative_to(ROOT / "docs").as_posix()
    return f"files/{path.relative_to(ROOT).as_posix().removesuffix('.md')}.md"


def _markdown_of(path):
    title = f"# {path.relative_to(ROOT).as_posix()}\n\n"
    if path.is_dir():
        shown = [each for each in sorted(path.rglob("*")) if each.suffix in _LANGUAGES]
        names = [each.relative_to(path).as_posix() for each in shown if "node_modules" not in each.parts]
        return title + "".join(f"- [{name}]({path.name}/{name})\n" for name in names)
    text = path.read_text(encoding="utf-8")
    return (
        text if path.suffix == ".md" else f"{title}````{_LANGUAGES.get(path.suffix, 'text')}\n{text}\n````\n"
    )


def _public_module(source, modules):
    """Gives the innermost documented module that holds a source file."""
    dotted = ".".join(source.relative_to(ROOT / "src").with_suffix("").parts)
    return max((module for module in modules if f"{dotted}.".startswith(f"{module}.")), key=len)
