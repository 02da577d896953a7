site_name: feedbackbridge
site_description: Outcome feedback for agent memory
strict: true
use_directory_urls: false # so that the site also works from a folder
exclude_docs: |
  *.py
  __pycache__/
hooks: [docs/site_hooks.py]

validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

theme:
  name: material
  font: false # the default comes from another site
  features: [content.code.copy, navigation.footer, navigation.sections]

markdown_extensions:
  - pymdownx.superfences
  - toc:
      permalink: true
      toc_depth: 3

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [src]
          options:
            allow_inspection: false # reads the source, so no SDK has to be installed
            extensions: [docs/site_api.py]
            filters: ["!^_"]
            heading_level: 1
            inherited_members: [popularity] # from a private base class
            members_order: [__all__, source]
            merge_init_into_class: true
            docstring_section_style: list
            separate_signature: true
            show_if_no_docstring: true
            show_attribute_values: false
            show_labels: false
            show_root_heading: true
            show_signature_annotations: true
            show_source: false

nav:
  - Home: index.md
  - Tutorial: tutorial.md
  - Guides:
      - guides/replay.md
      - guides/answers.md
      - guides/judge.md
      - guides/trim.md
      - Use an agent framework: guides/agents.md
      - guides/proxy.md
      - guides/proof.md
      - guides/service.md
      - guides/corrections.md
      - guides/thumbs.md
      - guides/deploy.md
      - guides/erasure.md
      - guides/data.md
  - Vendors and frameworks:
      - Vendors:
          - Overview: vendors.md
          - vendors/mem0.md
          - vendors/zep.md
          - vendors/cognee.md
          - vendors/letta.md
          - vendors/graphiti.md
          - vendors/supermemory.md
          - vendors/mnemoverse.md
      - forwarding.md
      - adapters.md
      - langchain.md
      - llamaindex.md
      - mcp.md
  - Figures:
      - benchmarks.md
      - performance.md
  - Reference:
      - concepts.md
      - ranking.md
      - operating.md
      - tables.md
      - cli.md
      - architecture.md
      - Python API:
          - Overview: api.md
          - feedbackbridge: api/feedbackbridge.md
          - insights: api/feedbackbridge.insights.md
          - server: api/feedbackbridge.server.md
          - langchain: api/feedbackbridge.integrations.langchain.md
          - llamaindex: api/feedbackbridge.integrations.llamaindex.md
          - adapter: api/feedbackbridge.adapter.md
          - testing: api/feedbackbridge.testing.md
          - local: api/feedbackbridge.local.md
