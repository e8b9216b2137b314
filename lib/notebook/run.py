"""Runs cells in one kernel: reads a cell's source from each line of stdin, and answers with a line of its outputs.

Both are JSON. What counts as a failure is decided by the caller, in Go.
"""

import json
import signal
import sys

import nbformat
from nbclient import NotebookClient

# Leaving the "with" block stops the kernel, and the program that it is running.
signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))

notebook = nbformat.v4.new_notebook()
client = NotebookClient(notebook, kernel_name=sys.argv[1], allow_errors=True, timeout=None, startup_timeout=120)
with client.setup_kernel(stdout=sys.stderr):
    for line in sys.stdin.buffer:
        cell = nbformat.v4.new_code_cell(json.loads(line))
        notebook.cells.append(cell)
        client.execute_cell(cell, len(notebook.cells) - 1)
        print(json.dumps(cell.outputs), flush=True)
