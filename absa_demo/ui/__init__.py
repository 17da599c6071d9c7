"""The page. The only importer of gradio."""
