#!/usr/bin/env python
from qinghai.cli import main

if __name__ == "__main__":
    main()
