"""The baselines of the benchmarks: the least that could do each job."""
