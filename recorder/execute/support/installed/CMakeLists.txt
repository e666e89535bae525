# Stands in for the sources of a package that the system has.
