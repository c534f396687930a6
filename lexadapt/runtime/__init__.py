"""What any batch job needs: errors, files, threads, kernels, memo tables and the SQL runner."""
