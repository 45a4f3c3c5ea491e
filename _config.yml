title: edubook
author: the edubook contributors
copyright: "2027"
only_build_toc_files: true
exclude_patterns: [".*", "**/.*", _build, runs, worksheets, build, dist, edubook]

execute:
  execute_notebooks: force
  # A chapter is shown as it was published. Only the pages in book/ run, and they need no dataset.
  exclude_patterns: ["notebooks/*"]
  timeout: 300

parse:
  myst_enable_extensions: [colon_fence, deflist, dollarmath]

bibtex_bibfiles: [book/references.bib]

# With an address here, `edubook build` adds Binder and Colab buttons to each chapter.
repository:
  url: ""
  branch: main

launch_buttons:
  notebook_interface: jupyterlab

sphinx:
  recursive_update: true  # or the theme's options below would replace the launch buttons
  config:
    # Jupyter Book's own, less sphinx_thebe, whose script throws an error on every page.
    extensions: [
      sphinx_togglebutton, sphinx_copybutton, myst_nb, jupyter_book, sphinx_comments,
      sphinx_external_toc, sphinx.ext.intersphinx, sphinx_design, sphinx_book_theme,
      sphinxcontrib.bibtex, sphinx_exercise, sphinx-mathjax-offline,
    ]
    html_static_path: [book/_static]
    html_css_files: [edubook.css, explorer.css]
    html_js_files: [[explorer.js, {defer: defer}], [pages.js, {defer: defer}]]
    html_title: edubook
    # Without these two, the browser logs errors.
    html_favicon: book/_static/favicon.svg
    html_context: {default_mode: auto}
    html_theme_options:
      # The phone menu opens only with these two.
      navbar_persistent: []
      home_page_in_toc: true
      use_download_button: true
      back_to_top_button: false  # on a phone it covers the text
    myst_heading_anchors: 3
    nb_execution_raise_on_error: true
    nb_render_plugin: edubook
    nb_output_stderr: remove-warn
