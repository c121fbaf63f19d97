"""Many series are smoothed exponentially at once.

Each column of an array is one series, from its first value on, with NaN in its gaps and after its end. No series
affects another.
"""
