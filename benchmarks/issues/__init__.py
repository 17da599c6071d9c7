"""How well complaints are found and grouped, against the reasons that people labelled."""
