"""Plotly figures. Each takes plain results and holds no logic but layout."""
