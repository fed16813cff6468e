"""Random partitions of lists and arrays: samplers, and their exact laws."""
