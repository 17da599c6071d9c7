"""The report: what it says, in which words, and as HTML, a workbook or JSON."""
