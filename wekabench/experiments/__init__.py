"""One module or folder for each experiment and published study: its set-up, tables, answer and page."""
