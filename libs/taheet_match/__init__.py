"""A whole match: its terms, stages, clocks, stand-ins, standings, journal and what each viewer sees.

Nothing here does I/O or reads a clock, and randomness is an argument. Import the module that you need.
"""
