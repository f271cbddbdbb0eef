"""The reader of your own file.

A `Sheet` of cells comes from `workbooks`, or from `text` by `splitting`. It holds them as bytes, in
`cells`. Then `rows` finds its data, `columns` its numbers and `totals` its sums, and `body` joins
these three. `Table` is what the user holds, and `saving` and `xlsx` write the labels back.
"""

from lib.data.tables.columns import AmbiguousDecimal, Column
from lib.data.tables.saving import write_new
from lib.data.tables.sheets import MAX_BYTES, TooLarge
from lib.data.tables.table import Table, read_table
from lib.data.tables.workbooks import sheet_names

__all__ = ["MAX_BYTES", "AmbiguousDecimal", "Column", "Table", "TooLarge"]
__all__ += ["read_table", "sheet_names", "write_new"]
