"""What the site adds to Sphinx: Jupyter's anchors, offline formulas, and more exact search."""

from docutils import nodes
from latex2mathml.converter import convert
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.writers.html5 import HTML5Translator


def setup(app: Sphinx) -> None:
    app.add_html_math_renderer("mathml", (write_formula, None), (write_formula, None))
    app.connect("source-read", choose_anchors)
    for step in (unlink_what_is_not_exported, replace_remote_images, index_messages_and_terms):
        app.connect("doctree-read", step, priority=100)  # before Sphinx collects images and ids


def write_formula(writer: HTML5Translator, node: nodes.Element) -> None:
    """Write MathML, which browsers draw without a script or a font from the internet."""
    if isinstance(node, nodes.math_block):
        writer.body.append(f'<div class="formula">{convert(node.astext(), display="block")}</div>')
    else:
        writer.body.append(convert(node.astext()))
    raise nodes.SkipNode


def choose_anchors(app: Sphinx, page: str, _source: list[str]) -> None:
    """Links name a notebook's headings as Jupyter does, and those of the docs as GitHub does."""
    slug = jupyter_anchor if page.startswith("notebooks/") else None
    settings = app.env.myst_config  # type: ignore[attr-defined]
    app.env.myst_config = settings.copy(heading_slug_func=slug)  # type: ignore[attr-defined]


def jupyter_anchor(heading: str) -> str:
    return heading.replace(" ", "-")


def unlink_what_is_not_exported(_app: Sphinx, page: nodes.document) -> None:
    """Keep only the words of a link to a file that is not in this export."""
    for link in list(page.findall(addnodes.pending_xref)):
        if link["refdomain"] is None and not link["reftarget"].startswith("#"):
            link.replace_self(link.children[0].children)


def replace_remote_images(_app: Sphinx, page: nodes.document) -> None:
    """Show the alt text in place of an image from the internet, such as a Colab badge."""
    for image in list(page.findall(nodes.image)):
        if "://" in image["uri"]:
            image.replace_self(nodes.Text(image.get("alt", "")))


def index_messages_and_terms(app: Sphinx, page: nodes.document) -> None:
    """Let a search lead to the section of a quoted message, or to a term's row in the glossary."""
    places = [
        (line, block.parent)
        for block in page.findall(nodes.literal_block)
        if block.get("language") == "text" and app.env.docname.startswith("docs/")
        for line in block.astext().splitlines()
    ]
    if app.env.docname == "docs/glossary":
        for row in (row for body in page.findall(nodes.tbody) for row in body.children):
            term = row[0].astext()
            row["ids"].append(nodes.make_id(f"term {term}"))
            places.append((term, row))
    entries = [
        ("single", text, place["ids"][0], "main", None) for text, place in places if place["ids"]
    ]
    page += addnodes.index(entries=entries)
