"""Score an archive on a Ray cluster."""

import sqator.private_ray  # noqa: F401  (its settings must come before Ray)
