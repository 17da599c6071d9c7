"""Read the sheets of a workbook as rows of cells."""

from typing import Any

from absa_demo.data.files.archives import open_archive
from absa_demo.data.files.source import Source, require_table_size
from absa_demo.schema import InputError


def read_sheets(source: Source) -> dict[str, list[list[Any]]]:
    import openpyxl  # slow to import, and most files are not workbooks

    with open_archive(source):  # a workbook is a zip, so the same limits hold
        pass
    grids: dict[str, list[list[Any]]] = {}
    cells = 0
    try:
        with source.open() as file:
            for sheet in openpyxl.load_workbook(file, read_only=True, data_only=True).worksheets:
                sheet.reset_dimensions()  # many writers declare a wrong size
                grid = grids.setdefault(sheet.title, [])
                for row in sheet.iter_rows(values_only=True):
                    cells += len(row)
                    require_table_size(source.name, 1, cells)
                    require_table_size(source.name, len(grid), 1)
                    grid.append(list(row))
    except InputError:
        raise
    except Exception as error:  # openpyxl has no common class for a damaged file
        raise InputError(f"{source.name} cannot be read as an XLSX workbook: {error}") from error
    for grid in filter(None, grids.values()):
        # A sheet has no separators to go wrong: a cell beyond the header is a nameless column.
        require_table_size(source.name, len(grid), width := max(map(len, grid)))
        grid[:] = [row + [None] * (width - len(row)) for row in grid]
    return grids
