"""Sphinx's settings."""

project = html_title = "Hands-on TensorFlow"
language = "en"
extensions = ["myst_nb", "sphinx_copybutton", "course_cli.site.extension"]
exclude_patterns = ["docs/front-page.md"]  # index.md is made from it

nb_execution_mode = "off"
nb_merge_streams = True
myst_heading_anchors = 4
myst_enable_extensions = ["dollarmath"]
# So that "$50,000 or $60,000" is not a formula.
myst_dmath_allow_space = myst_dmath_allow_digits = False
myst_dmath_double_inline = True
smartquotes = False  # it would change the quotes in error messages

html_theme = "sphinx_book_theme"
html_theme_options = {
    "home_page_in_toc": True,
    "toc_title": "On this page",
    "use_download_button": False,
    "use_fullscreen_button": False,
    "footer_content_items": [],
    "navbar_persistent": [],  # or the search field shows twice
}
html_math_renderer = "mathml"
html_static_path = ["static"]
html_css_files = ["course.css"]
html_copy_source = html_use_index = False
copybutton_selector = "div.highlight pre:not(.cell_output pre)"
