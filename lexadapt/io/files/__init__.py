"""Which files an input stands for, and their bytes, on a disk or at s3://."""
