"""The page. The only importer of gradio and plotly."""
