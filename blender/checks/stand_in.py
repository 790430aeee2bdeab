"""Does what `blender --background FILE.blend --python SCRIPT -- ARGUMENTS` does, through the bpy module."""

import argparse
import runpy
import sys
import traceback
from pathlib import Path

import bpy


def main() -> int:
    parser = argparse.ArgumentParser(prog="blender", description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--background", action="store_true", required=True)
    parser.add_argument("--factory-startup", action="store_true")
    parser.add_argument("--disable-autoexec", action="store_true")
    parser.add_argument("--python-exit-code", type=int, default=0)
    parser.add_argument("--python", required=True)
    args = parser.parse_args(sys.argv[1 : sys.argv.index("--") if "--" in sys.argv else None])

    try:
        bpy.ops.wm.open_mainfile(filepath=str(args.file.absolute()), use_scripts=not args.disable_autoexec)
    except RuntimeError as error:
        # Blender logs its own errors to standard output.
        print(f"00:00.000  reports          | ERROR {str(error).strip().removeprefix('Error: ')}")
        return 1
    try:
        runpy.run_path(args.python, run_name="__main__")
    except Exception:
        traceback.print_exc()
        print(f"\nError: script failed, file: '{args.python}', exiting.", file=sys.stderr)
        return int(args.python_exit_code)
    return 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    finally:
        print(f"Blender {bpy.app.version_string}\n\nBlender quit")
