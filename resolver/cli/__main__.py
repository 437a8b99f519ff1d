"""`python -m resolver.cli`, for when the `resolver` command is not on the PATH."""

from resolver.cli import main

if __name__ == "__main__":
    main()
