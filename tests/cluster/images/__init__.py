"""Container images, built with buildah from Debian's and conda-forge's packages."""
