"""`python -m xlreg` runs the command, even where `xlreg` is not on the PATH."""

import sys

from xlreg.hosts.cli.main import main

sys.exit(main())
