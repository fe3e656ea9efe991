"""Sizes past which a file is refused. All are far above real files."""

#: Bytes in one line of a text file.
LINE_BYTES = 64 << 20
#: Bytes that a .gz or .xlsx file may unpack to.
UNPACKED_BYTES = 2 << 30
#: Levels of relational attributes inside one another.
NESTING = 16
#: Cells that a file leaves out but a frame must hold: the texts and dates of sparse rows.
IMPLIED_CELLS = 500_000_000
#: Cells of a sheet up to its farthest one. The reader of workbooks takes no more.
SHEET_CELLS = 100_000_000

# The rest refuse nothing. They bound the memory of reading block by block.

#: Bytes of text in one block.
BLOCK_BYTES = 16 << 20
#: Bytes of labels that the columns of a file which declares none may gather between them. More are free text.
LABEL_BYTES = 64 << 20
