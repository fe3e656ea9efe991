"""Parquet. A note in the file's metadata restores what the format has no place for, so round trips are exact."""

NOTE = b"wekabench"
#: Parquet has no sparse columns, so many of them are packed into two lists a row: the place among them of each value
#: that is not zero, and that value or label code.
PLACES, VALUES = "@sparse places", "@sparse values"
