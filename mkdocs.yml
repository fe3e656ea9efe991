site_name: wekabench
site_description: Real Weka from Python, with results as pandas
hooks: [scripts/site_hooks.py]
theme: {name: readthedocs, highlightjs: false}
validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn
nav:
  - Getting started:
      - Home: index.md
      - Installing: install.md
      - Tutorial: tutorial.md
      - From the Explorer: explorer.md
      - Pitfalls: pitfalls.md
      - Glossary: glossary.md
  - Guides:
      - Find a scheme: finding.md
      - Evaluate a classifier: evaluate.md
      - What a model sees: columns.md
      - Filter data: filters.md
      - Tune, and choose splits: tuning.md
      - See what a model learned: explaining.md
      - Save and export models: models.md
      - Select, cluster, associate: exploring.md
      - Run a study: studies.md
      - Read the report: reports.md
      - Find out why an ensemble helps: laboratory.md
      - Use many machines: cluster.md
      - Read and convert files: files.md
      - More formats, split and append: formats.md
      - Use scikit-learn: scikit-learn.md
      - Work without Java: porting.md
      - Cross-check a port: crosscheck.md
      - Reproduce the slides: slides.md
      - Reproduce Opitz and Maclin: opitz-maclin.md
  - Reference:
      - Commands and names: reference.md
      - Python: api.md
      - Statistics: statistics.md
      - The store: store.md
      - Bundled data: bundled.md
      - Performance: performance.md
      - Architecture: architecture.md
      - Changelog: changelog.md
