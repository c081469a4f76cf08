import sys

from nerlab.cli import main

sys.exit(main())
