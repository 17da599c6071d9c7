"""The report: what it says, in which words, and as HTML, a workbook, Markdown or JSON."""
