"""From a matrix file to an inferred network, for the build and for `regulome infer` alike."""
