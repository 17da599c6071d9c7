"""The layouts of labelled files.

A table's layout is a module with `guess`, `read` and NEEDS. `guess(table, insist)` gives the roles
that the columns would have; `insist` is true if the user chose the layout.
"""
