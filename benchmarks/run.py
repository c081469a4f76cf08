"""Every speed benchmark, each in a process of its own. Run it on a quiet machine.

python benchmarks/run.py CONLL2003_FOLDER [PART ...]
"""

import subprocess
import sys
from pathlib import Path

PARTS = ("features", "training", "kernel", "screen", "peers", "flair_speed", "transformer_speed")

if __name__ == "__main__":
    if len(sys.argv) < 2 or not set(sys.argv[2:]) <= set(PARTS):
        sys.exit(f"{__doc__}\nThe parts are {', '.join(PARTS)}.")
    for part in sys.argv[2:] or PARTS:
        print(f"\n## {part}", flush=True)
        subprocess.run([sys.executable, Path(__file__).with_name(f"{part}.py"), sys.argv[1]], check=True)
