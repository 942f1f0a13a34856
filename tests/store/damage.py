"""Harm that a failing disk does to a database."""

import sqlite3
from contextlib import closing


def zero_a_page(path, table):
    """Zero the page of a table's oldest rows. Nothing may have the database open."""
    with closing(sqlite3.connect(path)) as db:
        ((page,),) = db.execute("SELECT rootpage FROM sqlite_master WHERE name = ?", (table,))
        ((size,),) = db.execute("PRAGMA page_size")
    data = bytearray(path.read_bytes())
    # Follow the first child down from each interior page: sqlite.org/fileformat.html
    while data[start := (page - 1) * size] == 5:
        cell = start + int.from_bytes(data[start + 12 : start + 14])
        page = int.from_bytes(data[cell : cell + 4])
    data[start : start + size] = bytes(size)
    path.write_bytes(data)
