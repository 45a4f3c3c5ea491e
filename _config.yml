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
  extra_extensions: [sphinx_exercise, sphinx-mathjax-offline]
  config:
    html_static_path: [book/_static]
    html_css_files: [edubook.css]
    html_title: edubook
    html_theme_options:
      # The phone menu opens only with these two.
      navbar_persistent: []
      home_page_in_toc: true
      use_download_button: true
    myst_heading_anchors: 3
    nb_execution_raise_on_error: true
    nb_render_plugin: edubook
    nb_output_stderr: remove-warn
