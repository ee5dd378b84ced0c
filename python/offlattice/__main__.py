"""`python -m offlattice` is the `offlattice` command."""

import sys

from offlattice.cli import main

sys.exit(main())
