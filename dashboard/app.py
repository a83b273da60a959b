"""The entry point: `streamlit run dashboard/app.py`, or the `gausslab` command."""

import sys
from pathlib import Path

# In a clone, the packages lie beside this folder and need not be installed.
if (root := str(Path(__file__).resolve().parents[1])) not in sys.path:
    sys.path.append(root)

from dashboard.shell import hosting
from dashboard.shell.navigation import run

# Under `streamlit run`, no code of ours runs sooner than this.
hosting.stop_address_lookups()
hosting.send_without_delay()
run()
